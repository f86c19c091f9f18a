\ GSTEP on chosen states and events. A case that goes
\ wrong leaves its state and events on the stack.

0 VARIABLE STATE
0 VARIABLE EVENTS
0 VARIABLE CASES
0 VARIABLE WATCHED

\ Stale values, which a step must replace.
: STEP ( state events -- )
  DUP EVENTS ! GE !  DUP STATE ! GS !
  9 GC !  9 GF !  9 GX !  9 GN !
  GSTEP  CASES @ 1+ CASES ! ;

: VERDICT ( flag -- | state events )
  GE @ EVENTS @ = AND
  0= IF STATE @ EVENTS @ THEN ;

: ACCEPTED ( state events -- | state events )
  STEP  GX @ 0=  GN @ GS @ = AND  VERDICT ;

: REJECTED ( state events code -- | state events )
  >R STEP  GX @ R> =
  GS @ STATE @ = AND  GN @ 9 = AND
  GC @ GF @ OR 0= AND  VERDICT ;

\ What a variable holds after each of the 16 event masks.
: SWEEP ( state variable -- 16 values )
  WATCHED !  STATE !
  16 0 DO  STATE @ I ACCEPTED  WATCHED @ @  LOOP ;
