 opt a+
 nop
 opt o-
 lea x,a0
x rts
