\ An hour's countdown, which is too long for 16 bits.

: DEMO ( -- )
  CLS  LCLOCK 3600 50 U* LSTART
  BEGIN
    0 0 AT  LCLOCK LATENESS DNEGATE
    <# #S #> TYPE ."  TICKS LEFT "
  LCLOCK LPOLL  INKEY ASCII 0 = OR UNTIL ;
