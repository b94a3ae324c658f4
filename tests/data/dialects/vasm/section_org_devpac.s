 nop
 org $500
x bra.s x
 data
 dc.w 1
 text
y dc.l y
