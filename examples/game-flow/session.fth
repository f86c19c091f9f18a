\ What a game owns, beside its state.

0 VARIABLE GP  \ buttons held last time
0 VARIABLE GV  \ score, 0 to 255
3 VARIABLE GH  \ health to start with
0 VARIABLE GL  \ health now
0 VARIABLE GR  \ sessions begun

: WIPE ( -- )
  GV OFF  GH @ GL ! ;

: GNEW ( -- )
  GINIT WIPE  GP OFF  GR OFF ;

\ Holding a button is one event.
: PRESSED ( held -- events )
  GP @ -1 XOR  OVER GP !  AND ;

\ Scoring comes first, so the update
\ that pauses or loses still counts.
: GTICK ( held -- )
  PRESSED GE !
  GS @ PLAY =  GV @ +  GV C!
  GSTEP
  GRESET IF
    WIPE  GR @ 1+ GR !
  THEN ;

: STATUS ( -- )
  ." STATE "  GS @ U.
  ." SCORE "  GV @ U. ;

: GSHOW ( -- )
  CLS STATUS ;
