\ The game's pace, and the key for each beat.

4 CONSTANT TICKS   \ in a beat
0 VARIABLE BEAT    \ when the last one began
0 VARIABLE HEARD   \ the last key seen in this one
0 VARIABLE BEFORE  \ and in the one before

\ Slow work calls this too, or it would miss a short press.
: HEED ( -- )
  INKEY ?DUP IF HEARD ! THEN ;

\ Waits for the next beat. A held key counts once.
: LISTEN ( -- key|0 )
  BEGIN
    HEED  DCLOCK BEAT @ -  TICKS U< 0=
  UNTIL
  DCLOCK BEAT !
  HEARD @  DUP BEFORE @ = IF DROP 0 THEN
  HEARD @ BEFORE !  HEARD OFF ;
