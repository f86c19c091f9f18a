\ One update, then every cell but GH.
: TICK ( held -- GS GE GC GF GX GN GP GV GL GR )
  GTICK
  GS @ GE @ GC @ GF @ GX @ GN @
  GP @ GV @ GL @ GR @ ;
