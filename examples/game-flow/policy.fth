\ Only a new session wipes the score.
: GRESET ( -- flag )
  GF @ ;
