\ The rules. DPOLL burns the fuse, and GSTEP
\ moves among title, play, pause and game over.

0 VARIABLE TARGET   \ the bomb's place
0 VARIABLE DEFUSED

: LIGHT ( -- )
  LAY-FUSE  DCLOCK DINIT DSTART ;

: PLANT ( -- )
  BEGIN
    10 RANDOM 7 RANDOM ROOM  DUP TARGET !
    HERO @ - ABS 192 >
  UNTIL ;

: ROUND ( -- )
  PLACE-HERO PLACE-SPIDERS  REPAINT .STATUS  LIGHT ;

\ Up to four spiders, and down to a seven-second fuse.
: NEXT-LEVEL ( -- )
  1 LEVEL ADD
  LEVEL @ 3 + 2 / 4 MIN SPIDERS !
  650 LEVEL @ 50 * - 350 MAX DU !
  MAZE FLOOR AREA MOVE  ROUND ;

: NEW-GAME ( -- )
  SCORE OFF  LEVEL OFF  DEFUSED OFF  3 LIVES !
  7 5 ROOM TARGET !  NEXT-LEVEL ;

: EARN ( points -- )
  SCORE ADD  SCORE @ BEST @ MAX BEST !  .SCORE ;

\ Five points for each second to spare.
: DEFUSE ( -- )
  DR @ 10 / EARN  TARGET @ ERASE
  4 40 BUZZ  1 60 BUZZ
  1 DEFUSED ADD
  DEFUSED @ 4 MOD IF LIGHT ELSE NEXT-LEVEL THEN
  PLANT ;

: FLASH ( -- )
  VIEW AREA + VIEW DO  I @ 32896 XOR I !  2 +LOOP ;

: DIE ( -- events )
  FLASH  40 12 BUZZ  FLASH  70 10 BUZZ
  -1 LIVES ADD
  LIVES @ IF ROUND 0 ELSE .STATUS 4 THEN ;

\ Reaching the bomb beats a fuse that ends in the same beat.
: UPDATE ( -- events )
  HUNT  BOMB TARGET @ DRAW  RUN
  COIN? IF 1 EARN THEN  HEED
  CAUGHT? IF DIE EXIT THEN
  HERO @ TARGET @ TOUCHING? IF DEFUSE THEN
  DSERVICE IF DIE ELSE BURN 0 THEN ;

\ A pause in the beat that the fuse ends leaves it one tick.
: PAUSE ( -- )
  DCLOCK DPAUSE IF 1 DR ! THEN  .PAUSED ;

: ARRIVE ( -- )
  GF @ IF NEW-GAME EXIT THEN
  GS @ PLAY = IF REPAINT DCLOCK DRESUME EXIT THEN
  GS @ 3 = IF PAUSE ELSE CLEAR-FUSE .OVER THEN ;

\ SPACE is start, pause and restart: each state takes the one it knows.
: FUSE ( -- )
  FAST GINIT .TITLE
  BEGIN LISTEN  DUP ASCII q - WHILE
    DUP IF STEER THEN  32 = 11 *
    GS @ PLAY = IF UPDATE OR ELSE 1 SEED ADD THEN
    GE ! GSTEP
    GC @ IF ARRIVE THEN
  REPEAT
  DROP CLEAR-FUSE CLS SLOW ;
