 opt a+,o-
 lea x,a0
x rts
