a nop
.x bra.s .x
b: nop
.x bra.s .x
 c: bra.s a\.x
