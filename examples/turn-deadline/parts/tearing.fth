\ Reads a clock just as its low byte carries, 3000 times.

0 VARIABLE READER
0 VARIABLE WHOLE
0 VARIABLE TORN

: PLAIN ( -- now )
  15403 @ ;

\ Two loops of unlike pace, so that the next
\ tick falls on every part of the reader.
: DELAY ( n -- )
  DUP 31 AND 0 DO LOOP
  32 / 15 AND 0 DO I DROP LOOP ;

\ The clock is set just after a tick, when that is safe.
: CARRIED ( n -- reading )
  255 15403 !  DELAY
  BEGIN READER @ EXECUTE 255 XOR ?DUP UNTIL
  255 XOR ;

: CARRIES ( reader -- )
  READER !  0 CARRIED DROP
  0 WHOLE !  0 TORN !  FAST
  3000 0 DO
    I CARRIED 256 = IF WHOLE ELSE TORN THEN
    DUP @ 1+ SWAP !
  LOOP  SLOW ;
