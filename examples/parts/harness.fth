\ Shared by the checks.

\ 15419 holds the top of the data stack,
\ which starts 12 bytes above HERE.
: EMPTY ( ... -- )
  HERE 12 + 15419 ! ;
