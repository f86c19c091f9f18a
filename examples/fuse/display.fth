\ Everything on screen but the maze.

0 VARIABLE SCORE
0 VARIABLE BEST
0 VARIABLE LIVES
0 VARIABLE LEVEL

\ The fuse burns along the bottom row, which AT cannot reach.
9953 CONSTANT ROPE

: FILL ( code address count -- )
  OVER + SWAP DO  DUP I C!  LOOP  DROP ;

: LAY-FUSE ( -- )
  ASCII = ROPE 29 FILL ;

: CLEAR-FUSE ( -- )
  32 ROPE 30 FILL ;

\ The spark, and a space for where it has been.
: BURN ( -- )
  ASCII * 8192 +  DR @ 28 DU @ */ ROPE +  ! ;

: .SCORE ( -- )
  0 6 AT SCORE @ . ;

: .STATUS ( -- )
  0 0 AT ." SCORE         LEVEL     LIVES  "
  .SCORE  0 20 AT LEVEL @ .  0 30 AT LIVES @ . ;

: PANEL ( -- )
  15 9 DO  I 7 AT 17 SPACES  LOOP
  13 8 AT ." SPACE TO PLAY" ;

: .PAUSED ( -- )
  PANEL  10 12 AT ." PAUSED" ;

: .OVER ( -- )
  PANEL  10 11 AT ." GAME OVER"
  11 11 AT ." BEST " BEST @ . ;

: LEGEND ( sprite row -- )
  DUP 8 AT  32 * 27 - DRAW ;

: .TITLE ( -- )
  CLS  LOGO VIEW 32 + 160 MOVE
  BOMB 10 LEGEND ." GET THERE IN TIME"
  SPIDER 13 LEGEND ." KEEP CLEAR OF THESE"
  MAN 16 LEGEND ." ARROWS OR W A S D"
  20 5 AT ." SPACE PLAYS AND PAUSES"
  22 12 AT ." Q QUITS" ;
