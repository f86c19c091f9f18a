\ Spiders think for one beat in a room, then take three to
\ reach the next, so the player is a third faster.

1 VARIABLE SPIDERS  \ how many are out
0 VARIABLE PHASE

\ A place and a step for each.
CREATE NEST 16 ALLOT

CREATE LAIRS  0 0 ROOM ,  9 0 ROOM ,  4 0 ROOM ,  5 1 ROOM ,
CREATE STEPS  1 ,  -1 ,  32 ,  -32 ,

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
  8 RANDOM  DUP 3 < IF DROP 31 1 TOWARDS EXIT THEN
  6 < IF -32 32 TOWARDS EXIT THEN
  DROP  4 RANDOM DUP + STEPS + @ ;

: THINK ( spider -- )
  >R BEGIN
    I @ URGE
    DUP I 2+ @ + IF DUP I @ + OPEN? ELSE 0 THEN
  0= WHILE DROP REPEAT
  R> 2+ ! ;

: CRAWL ( spider -- )
  DUP @ ERASE
  DUP 2+ @ OVER ADD  SPIDER SWAP @ DRAW ;

: HUNT ( -- )
  EACH DO
    PHASE @ IF I CRAWL ELSE I THINK THEN
  4 +LOOP
  PHASE @ 1+ 3 AND PHASE ! ;

: CAUGHT? ( -- flag )
  0  EACH DO  I @ HERO @ TOUCHING? OR  4 +LOOP ;
