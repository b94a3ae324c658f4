 macro inner
 db v
 endm
 macro outer v
 inner
 endm
v equ 1
 inner
 outer 2
 outer 3
 inner
