\ One deadline, counted down by whatever clock the caller reads.
\ Every time is an unsigned number of ticks.

DECIMAL
0 VARIABLE DU  \ duration
0 VARIABLE DR  \ ticks remaining
0 VARIABLE DA  \ 1 while armed
0 VARIABLE DP  \ previous reading
0 VARIABLE DE  \ ticks since then

: DSTOP ( -- )
  0 DA !  0 DR ! ;

: DINIT ( now -- )
  DP !  DSTOP ;

\ A duration of 0 leaves it off.
: DSTART ( -- )
  DU @ DUP DR !  0= 0= DA ! ;

\ Subtraction wraps as the clock does.
: ELAPSE ( now -- )
  DP @  OVER DP !  - DE ! ;

\ Unsigned: to < 65535 would be -1.
: DUE? ( -- flag )
  DE @ DR @ U< 0= ;

: SPEND ( -- expired )
  DUE? DUP IF
    DSTOP
  ELSE
    DR @ DE @ -  DR !
  THEN ;

\ Poll while off too, to keep DP fresh.
: DPOLL ( now -- expired )
  ELAPSE
  DA @ IF SPEND ELSE 0 THEN ;
