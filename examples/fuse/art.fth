\ Words that turn pictures in the source into glyphs and maps.

0 VARIABLE PEN  \ the next row of character RAM

: GLYPH ( code -- )
  8 * 11264 + PEN ! ;

: PIXELS ( text -- byte )
  0  SWAP DUP 8 + SWAP DO
    DUP +  I C@ ASCII # = +
  LOOP ;

\ Each eight pixels across go to the next glyph.
: ROW ( "pixels" -- )
  32 WORD  DUP C@ 0 DO
    DUP 1+ I + PIXELS  PEN @ I + C!
  8 +LOOP  DROP
  PEN @ 1+ PEN ! ;

\ Bricks are inverse, so one AND finds a wall.
ASCII # 128 + CONSTANT BRICK

\ Appends a screen row, which ends at a bar.
: | ( "cells|" -- )
  ASCII | WORD  DUP 33 + SWAP 1+ DO
    I C@
    DUP ASCII | = IF DROP 32 THEN
    DUP ASCII # = IF DROP BRICK THEN  C,
  LOOP ;
