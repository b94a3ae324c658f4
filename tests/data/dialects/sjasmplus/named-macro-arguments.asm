 macro m a1,b1
 db a1,b1
 endm
 m b1=1,a1=2
