\ Wrong: the reading replaces DP before DPOLL
\ subtracts it, so no time ever passes.
: DSERVICE ( -- expired )
  DCLOCK  DUP DP !  DPOLL ;
REDEFINE DSERVICE
