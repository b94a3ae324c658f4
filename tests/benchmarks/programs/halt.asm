; Waits in HALT, and runs a few instructions in each frame.
	org $8000
	ei
wait:	halt
	inc a
	and 7
	out ($FE),a
	jr wait
