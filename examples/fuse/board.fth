\ The maze on screen. A place counts cells from its top left,
\ so a step is 1, -1, 32 or -32.

9248 CONSTANT VIEW  \ screen row 1
704 CONSTANT AREA

\ The walls and coins, without the sprites.
CREATE FLOOR AREA ALLOT

: MOVE ( from to bytes -- )
  OVER + SWAP DO  DUP @ I !  2+  2 +LOOP  DROP ;

: REPAINT ( -- )
  FLOOR VIEW AREA MOVE ;

: ROOM ( column row -- place )
  96 *  SWAP 3 * +  33 + ;

: OPEN? ( place -- flag )
  FLOOR +  DUP @  SWAP 32 + @  OR  32896 AND 0= ;

\ One ! writes two cells: the code, then the next.
: DRAW ( sprite place -- )
  VIEW + >R  257 * 256 +
  DUP I !  514 +  R> 32 + ! ;

: ERASE ( place -- )
  DUP FLOOR + >R  VIEW +
  I @ OVER !  R> 32 + @  SWAP 32 + ! ;

: TOUCHING? ( place place -- flag )
  - 33 +  DUP 67 U<  SWAP 31 AND 3 U<  AND ;

1 VARIABLE SEED

: RANDOM ( n -- 0..n-1 )
  SEED @ 25173 * 13849 +  DUP SEED !
  U* SWAP DROP ;

: ADD ( n variable -- )
  DUP >R @ +  R> ! ;

\ Not BEEP, which stops the clock and breaks on SPACE.
: BUZZ ( period cycles -- )
  0 DO
    0 254 OUT  DUP 0 DO LOOP
    254 IN DROP  DUP 0 DO LOOP
  LOOP DROP ;
