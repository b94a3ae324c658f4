 opt o+,a+,p+
 nop
 opt o-
 nop
 opt o+
 lea x,a0
x rts
