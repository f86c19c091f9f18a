\ Several deadlines at once. Each keeps its own duration and
\ last reading, so none delays another, and all that are due
\ expire when polled: the caller's order is their priority.

\ `50 DEADLINE name` makes one. Its cells stand in for DU DR DA DP.
DEFINER DEADLINE ( duration -- )
  ,  0 ,  0 ,  0 ,
DOES> ( -- deadline ) ;

: TRADE ( cell variable -- next-cell )
  OVER @  OVER @  4 PICK !  SWAP !  2+ ;

\ Doing it twice puts the plain deadline back.
: SWITCH ( deadline -- )
  DU TRADE  DR TRADE  DA TRADE  DP TRADE  DROP ;

: ARM ( now deadline -- )
  DUP >R SWITCH  DINIT DSTART  R> SWITCH ;

: POLL ( now deadline -- expired )
  DUP >R SWITCH  DPOLL  R> SWITCH ;
