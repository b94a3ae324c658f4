 opt oz+
 move.l #$1240,d4
