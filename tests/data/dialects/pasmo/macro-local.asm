mm macro v
 local x
x db v,x
 endm
 mm 5
 mm 6
