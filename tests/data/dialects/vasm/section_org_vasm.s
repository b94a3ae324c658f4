 nop
 org $500
x dc.l x,*
 jmp x
 text
y dc.l y
