n=0
 while n<3
 dup 2,i
 db n*2+i
 edup
n=n+1
 endw
