 beq a
 bne b
a ds.b 122
b bra a
 bsr c
 jmp c
c rts
