\ Lateness carried into the next deadline, so that beats stay
\ on multiples of DU from the start. A poll that misses whole
\ periods counts them all. Leave DU alone while it runs.

: REPEATED ( lateness -- beats )
  0 DU @ U/MOD 1+
  DSTART  DR @ ROT - DR ! ;

: DBEATS ( now -- beats )
  DR @ SWAP DPOLL IF
    DE @ SWAP - REPEATED
  ELSE DROP 0 THEN ;
