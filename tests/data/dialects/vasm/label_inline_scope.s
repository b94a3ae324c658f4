a nop
.x nop
 inline
.x bra.s .x
 einline
 bra.s .x
 local
.x bra.s .x
