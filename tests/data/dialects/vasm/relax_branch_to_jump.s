 opt oj+
 beq x
 bsr x
 data
x rts
