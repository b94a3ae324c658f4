 nop : ld a,1 // c
/* a /* b */
 c */ ret ; d
