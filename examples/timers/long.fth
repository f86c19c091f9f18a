\ A deadline on all 32 bits of FRAMES. It keeps its end time and
\ tests the sign of now - end, so it survives the wrap as long as
\ durations and lateness stay under 2^31 ticks (497 days).
\ Times are doubles, with the high cell on top.

CREATE LEND 0 , 0 ,  \ when it expires
0 VARIABLE LA        \ 1 while armed

\ Again if the low cell carried meanwhile.
: LCLOCK ( -- d-now )
  BEGIN
    15405 @  DCLOCK SWAP
    DUP 15405 @ -
  WHILE
    DROP DROP
  REPEAT ;

\ A duration of 0 leaves it off.
: LSTART ( d-now d-duration -- )
  OVER OVER OR 0= 0= LA !
  D+  LEND 2+ !  LEND ! ;

: LATENESS ( d-now -- d-ticks )
  LEND @  LEND 2+ @  DNEGATE D+ ;

: LPOLL ( d-now -- expired )
  LATENESS SWAP DROP 0< 0=  LA @ AND
  DUP IF 0 LA ! THEN ;
