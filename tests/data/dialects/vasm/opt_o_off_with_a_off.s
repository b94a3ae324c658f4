 opt a+
 nop
 opt o-,a-
 lea x,a0
x rts
