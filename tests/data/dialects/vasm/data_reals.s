 dc.s 1.5
 dc.d -0.1
 dc.x 3.25
 dc.l 2.5
 move.l #-1.5,d0
