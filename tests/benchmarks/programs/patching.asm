; Rewrites an operand and an opcode of its own loop in every iteration.
	org $8000
	di
turn:	ld a,0
	inc a
	ld (turn+1),a
	and 1
	or $0C			; INC C or DEC C
	ld (step),a
step:	inc c
	jr turn
