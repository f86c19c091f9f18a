\ A pause that keeps the remaining time. Time up to the pause
\ is charged, so a deadline already due expires instead. Time
\ spent paused is free, however long, polled or not.

: DPAUSE ( now -- expired )
  DPOLL  0 DA ! ;

\ Only a paused deadline is off with time left.
: DRESUME ( now -- )
  DA @ 0=  DR @ 0= 0=  AND IF
    DP !  1 DA !
  ELSE DROP THEN ;
