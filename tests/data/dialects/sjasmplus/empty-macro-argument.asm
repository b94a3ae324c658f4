 macro m x
 db 1 x
 endm
 m
 m +2
