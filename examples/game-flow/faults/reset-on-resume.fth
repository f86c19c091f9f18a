\ Wrong: every move into PLAY wipes the
\ score, and resuming is such a move.
: GRESET ( -- flag )
  GS @ PLAY =  GC @ AND ;
REDEFINE GRESET
