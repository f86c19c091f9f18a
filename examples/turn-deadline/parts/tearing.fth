\ Reads a clock just as its low byte carries, 3000 times.

0 VARIABLE READER
0 VARIABLE WHOLE
0 VARIABLE TORN

: PLAIN ( -- now )
  15403 @ ;

: CHANGE ( now -- later )
  BEGIN
    READER @ EXECUTE  OVER OVER =
  WHILE DROP REPEAT
  SWAP DROP ;

\ The clock is set just after a tick, when that is safe. The delay
\ varies, so that the next tick falls on every part of the reader.
: CARRIES ( reader -- )
  READER !  0 WHOLE !  0 TORN !
  DCLOCK CHANGE DROP
  3000 0 DO
    255 15403 !
    I 31 AND 0 DO LOOP
    255 CHANGE 256 = IF WHOLE ELSE TORN THEN
    DUP @ 1+ SWAP !
  LOOP ;
