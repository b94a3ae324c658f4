mm macro w
 irp v,1,2
 db v+w
 endm
 endm
 mm 10
 mm 20
