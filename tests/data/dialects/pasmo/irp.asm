 irp v,1,2+1
 db v*2
 endm
