 ld a,1,b,2
 inc a,hl
 add b
 jp hl
 ex hl,de
 ex af
 in (c)
 ld a,high bc
