 opt --syntax=a --reversepop
 sub a,7
 ld a,b,,c,d
 pop bc,de
