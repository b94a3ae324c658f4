 ifn exist k
k equ 7
 endif
 db k
