 opt o1+,o5+,autopc
 add.w #1,d0
 move.l #1,d0
 lea x,a0
 bne x
 nop
x rts
