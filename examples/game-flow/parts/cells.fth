\ One update, then every cell but GH, above a tag.
: TICK ( ... held -- 77 GS GE GC GF GX GN GP GV GL GR )
  >R EMPTY 77 R> GTICK
  GS @ GE @ GC @ GF @ GX @ GN @
  GP @ GV @ GL @ GR @ ;
