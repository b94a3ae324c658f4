; Opens all four borders. EXTRA is a number of surplus NOPs in each line.
	include	"picture.i"

	ifnd	EXTRA
EXTRA	equ	0
	endc

probe:	bsr	fill_screen
	lea	frame(pc),a2
	bra	run_frames

frame:	lea	SYNC.w,a0
	lea	RESOLUTION.w,a1
	lea	COUNT_LOW.w,a3
	moveq	#0,d0
	moveq	#2,d2

; 60 Hz at the end of line 33 starts the display on line 34.
	move.w	#1426,d1
.top:	dbf	d1,.top
	move.b	d0,(a0)
	nops	12
	move.b	d2,(a0)

; Removes the VBL's jitter of up to 12 cycles. The counter advances by 1 byte in 2 cycles, and LSL takes 2 cycles per
; bit.
	nops	20
	move.b	(a3),d1
	moveq	#20,d3
	sub.b	d1,d3
	lsl.w	d3,d1
	lea	frequencies(pc),a3
	move.w	#274,d1
	nops	92

; Lines 35 to 309. Each comment gives the cycle at which the write takes effect.
.line:	move.b	d2,(a1)		; 0: high resolution starts the display at once
	nop
	move.b	d0,(a1)		; 12
	move.b	d2,(a0)		; 20: back from the bottom border's 60 Hz
	nops	87+EXTRA
	move.b	d0,(a0)		; 376: 60 Hz, after the 60 Hz display end and before the 50 Hz one
	move.b	d2,(a0)		; 384
	nops	13
	move.b	d2,(a1)		; 444: empties the shifter
	nop
	move.b	d0,(a1)		; 456
	nops	6
	move.b	(a3)+,(a0)	; 492: 60 Hz at the end of line 262 keeps the display on
	dbf	d1,.line
	rts

frequencies:
	dcb.b	227,2
	dc.b	0
	dcb.b	48,2
