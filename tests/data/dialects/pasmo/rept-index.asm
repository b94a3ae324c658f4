 rept 3,n,10,2
 db n
 endm
