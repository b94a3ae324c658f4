 move.w (4,a0),d0
 move.w (4,a0,d1.l),d0
 move.w (a0,a1),d0
 move.w (a0,4),d0
