 ld bc,de
 ld hl,ix
 ld de,iy
 ld de,(hl)
 ld (ix+1),hl
