\ A 16-bit clock of 50 ticks a second: the low
\ cell of the ROM's counter FRAMES, at 15403.

\ An interrupt between the two bytes of one @ can
\ tear a reading, but never two in a row alike.
: DCLOCK ( -- now )
  BEGIN
    15403 @  DUP 15403 @ -
  WHILE
    DROP
  REPEAT ;

: DSERVICE ( -- expired )
  DCLOCK DPOLL ;
