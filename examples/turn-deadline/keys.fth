\ A key read that never waits, so the deadline is still polled.

0 VARIABLE KP  \ 1 if the last read found a key

\ A key counts once, and only after a read that found none.
: FKEY ( -- key|0 )
  INKEY  KP @
  OVER 0= 0= KP !
  IF DROP 0 THEN ;
