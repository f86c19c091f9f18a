\ DPOLL on a made-up clock.

: FROM ( now duration -- )
  DU !  DINIT DSTART ;

: UPTO ( now -- expired DE DR DA DP )
  DPOLL  DE @  DR @  DA @  DP @ ;
