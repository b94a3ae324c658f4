 move.w d0, d1
 add.l #12 ,sp
 move.w ( a0, d0.w ),d1
 rts;back
