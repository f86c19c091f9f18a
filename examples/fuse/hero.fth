\ The player, who runs on until a wall or a turn.

0 VARIABLE HERO     \ place
0 VARIABLE HEADING  \ step
0 VARIABLE WISH     \ the step to take once it is open

: STEERS ( key letter arrow step -- key )
  >R  3 PICK =  SWAP 3 PICK =  OR
  R> SWAP IF WISH ! ELSE DROP THEN ;

: STEER ( key -- key )
  ASCII a 1  -1 STEERS   ASCII d 3  1 STEERS
  ASCII w 7 -32 STEERS   ASCII s 9 32 STEERS ;

: PLACE-HERO ( -- )
  4 6 ROOM HERO !  HEADING OFF  WISH OFF ;

: RUN ( -- )
  HERO @ WISH @ + OPEN? IF WISH @ HEADING ! THEN
  HERO @ HEADING @ +  DUP OPEN? IF
    HERO @ ERASE  HERO !
  ELSE DROP THEN
  MAN HERO @ DRAW ;

: COIN? ( -- flag )
  HERO @ FLOOR +
  DUP C@ ASCII . =  32 ROT C! ;
