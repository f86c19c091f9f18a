\ DPOLL on a made-up clock. The 77 shows
\ that cells below the argument survive.

: FROM ( duration now -- )
  DINIT  DU !  DSTART ;

: UPTO ( ... now -- 77 expired DE DR DA DP )
  >R EMPTY 77 R> DPOLL
  DE @  DR @  DA @  DP @ ;
