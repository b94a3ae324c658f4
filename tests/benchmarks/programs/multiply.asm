; HL = H * E
	org $8000
multiply:
	ld d,0
	ld l,d
	ld b,8
.bit:	add hl,hl
	jr nc,.zero
	add hl,de
.zero:	djnz .bit
	ret
