 opt push --syntax=BM
 ld a,(5)
 ld a,[5]
 ld b,m
 opt pop
 ld a,(5)
