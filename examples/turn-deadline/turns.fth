\ Turns that pass on a key or, with the timer on, by themselves.
\ 1 takes a turn, 2 switches the timer, 0 quits.

: SHOW ( turn -- turn )
  CLS ." TURN "  DUP U.
  ." TIMER "  DA @ U. ;

: DTOGGLE ( -- )
  DA @ IF DSTOP ELSE DSTART THEN ;

: ADVANCE ( turn timed -- turn+1 )
  IF DSTART THEN  1+ SHOW ;

: OBEY ( turn key -- turn' )
  DUP ASCII 2 = IF
    DROP DTOGGLE SHOW EXIT
  THEN
  ASCII 1 = IF DA @ ADVANCE THEN ;

: TURNS ( -- )
  DCLOCK DINIT  0 KP !  0 SHOW
  BEGIN
    DSERVICE FKEY SWAP IF
      \ Expiry wins: the key is dropped.
      DROP  1 ADVANCE  0
    THEN
    DUP ASCII 0 -
  WHILE
    OBEY
  REPEAT
  DROP DROP ;

200 DU !
