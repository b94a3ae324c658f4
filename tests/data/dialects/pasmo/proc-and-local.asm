 proc
 local x
x jr x
 endp
 proc
 local x
 jr x
x endp
