\ States: 0 title, 1 play, 2 over, 3 paused.
\ Event bits: 1 start, 2 pause, 4 loss, 8 restart.

DECIMAL
0 VARIABLE GS  \ state
0 VARIABLE GE  \ events
0 VARIABLE GC  \ 1 if this step changed state
0 VARIABLE GF  \ 1 if it began a new session
0 VARIABLE GX  \ 1 bad state, 2 bad events
0 VARIABLE GN  \ the state chosen

1 CONSTANT PLAY

\ Two rules a state, each an event and where
\ it leads. The second wins if both apply.
CREATE RULES
  0 C, 0 C,  1 C, 1 C,  \ title: start
  2 C, 3 C,  4 C, 2 C,  \ play: pause, loss
  1 C, 0 C,  8 C, 1 C,  \ over: start, restart
  0 C, 0 C,  2 C, 1 C,  \ paused: pause

: OFF ( variable -- )
  0 SWAP ! ;

: GINIT ( -- )
  GS OFF  GE OFF  GC OFF
  GF OFF  GX OFF  GN OFF ;

: FAULT ( -- 0|1|2 )
  GS @ 4 U< IF
    15 GE @ U<  DUP +
  ELSE 1 THEN ;

: APPLY ( rule -- )
  DUP C@ GE @ AND IF
    1+ C@ GN !
  ELSE DROP THEN ;

: CHOOSE ( -- )
  GS @ DUP GN !
  4 * RULES +  DUP APPLY  2+ APPLY ;

\ Coming back from a pause is no new session.
: ENTER ( -- )
  GN @ PLAY =  GS @ 3 <  AND GF !
  1 GC !  GN @ GS ! ;

: GSTEP ( -- )
  GC OFF  GF OFF
  FAULT DUP GX !  IF EXIT THEN
  CHOOSE
  GN @ GS @ - IF ENTER THEN ;
