x nop
endr
 bra.s endr
