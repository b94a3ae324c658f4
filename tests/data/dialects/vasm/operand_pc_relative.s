x move.w (x,pc),d0
 move.w x(pc,d0.l),d0
 movem.l x(pc),d0-d1
 btst #1,x(pc)
