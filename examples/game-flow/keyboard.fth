\ Keys 1 to 4 share a port, in the order of the event bits.
: FLOW ( -- )
  GNEW CLS CR CR
  ." 1:START 2:PAUSE 3:LOSE 4:RESTART"
  ." 0:QUIT"
  BEGIN
    63486 IN -1 XOR 15 AND  GTICK
    \ In place, since CLS would flicker.
    0 0 AT STATUS SPACE
    INKEY ASCII 0 =
  UNTIL ;
