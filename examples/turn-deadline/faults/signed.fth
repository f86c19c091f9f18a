\ Wrong: < takes 32768 and more as negative,
\ so a long deadline is due at once.
: DUE? ( -- flag )
  DE @ DR @ < 0= ;
REDEFINE DUE?
