\ Spiders think for one beat in a room, then take three to
\ reach the next, so the player is a third faster.

1 VARIABLE SPIDERS  \ how many are out
0 VARIABLE PHASE

\ A place and a step for each.
CREATE NEST 16 ALLOT

CREATE LAIRS  0 0 ROOM ,  9 0 ROOM ,  4 0 ROOM ,  5 1 ROOM ,

: EACH ( -- end first )
  SPIDERS @ 4 * NEST +  NEST ;

: PLACE-SPIDERS ( -- )
  PHASE OFF  LAIRS
  EACH DO  DUP @ I !  I 2+ OFF  2+  4 +LOOP  DROP ;

\ Along one axis; the mask picks the column or the row.
: TOWARDS ( place mask step -- step )
  >R  DUP HERO @ AND  >R AND R> <
  R> SWAP 0= IF NEGATE THEN ;

: URGE ( place -- step )
  2 RANDOM IF 31 1 ELSE -32 32 THEN TOWARDS ;

: VEER ( step -- step-to-its-right )
  DUP 1 AND IF 32 * ELSE 0< DUP + 1- THEN ;

: BARRED? ( step spider -- flag )
  >R  DUP I @ + OPEN? 0=
  SWAP R> 2+ @ + 0=  OR ;

\ Two tries at the player, then any way out.
: THINK ( spider -- )
  >R  I @ URGE
  DUP I BARRED? IF
    DROP  I @ URGE
    BEGIN DUP I BARRED? WHILE VEER REPEAT
  THEN
  R> 2+ ! ;

: CRAWL ( spider -- )
  DUP @ ERASE
  DUP 2+ @ OVER ADD  SPIDER SWAP @ DRAW ;

: HUNT ( -- )
  EACH DO
    PHASE @ IF I CRAWL ELSE I THINK THEN  HEED
  4 +LOOP
  PHASE @ 1+ 3 AND PHASE ! ;

: CAUGHT? ( -- flag )
  0  EACH DO  I @ HERO @ TOUCHING? OR  4 +LOOP ;
