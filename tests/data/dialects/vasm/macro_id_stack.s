go macro
 bra.s x\@!
 endm
land macro
x\@@ nop
 endm
 go
 nop
 land
