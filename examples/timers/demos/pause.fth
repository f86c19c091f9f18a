\ A ten-second countdown that stands still while P is down.

: WAITED ( -- expired )
  DCLOCK DPAUSE
  BEGIN INKEY 0= UNTIL
  DCLOCK DRESUME ;

: DEMO ( -- )
  CLS  ." HOLD P TO PAUSE"
  500 DU !  DCLOCK DINIT DSTART
  BEGIN
    INKEY ASCII p = IF WAITED ELSE DSERVICE THEN
    2 0 AT  DR @ . ." TICKS LEFT  "
  INKEY ASCII 0 = OR UNTIL ;
