a=1
b = a+1
c set b
c set c*2
 dc.b a,b,c,d
d equ c+1
