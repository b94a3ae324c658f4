 ldi a,(de)
 ldd (hl),5
 ldi bc,(ix+2)
 ldi (hl),de
