\ Counts the wrong readings of LCLOCK as its low cell carries.
: TEARS ( tries -- torn )
  0 SWAP 0 DO
    DCLOCK BEGIN DUP DCLOCK - UNTIL DROP
    -1 15403 !  0 15405 !
    I 31 AND 0 DO LOOP
    BEGIN LCLOCK OVER 1+ OVER OR 0= WHILE DROP DROP REPEAT
    1- OR IF 1+ THEN
  LOOP ;
