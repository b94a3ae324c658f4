; Scrolls by 4 pixels with no open border: stops the shifter for each duration, through both of its registers, and then
; switches to medium resolution for each duration. Records the registers, the counter and the blitter's pin.
	include	"picture.i"

; band REGISTER,VALUE,NOPS: eight lines of 512 cycles. The first has VALUE from cycle 84, for 8 cycles and NOPS.
band	macro
	move.b	\2,(\1)
	nops	\3
	move.b	d0,(\1)
	record_counter
	nops	8*128-4-15-\3
	endm

probe:	bsr	fill_screen
	ifeq	STE
	move.b	GPIP.w,(a6)+
	addq.l	#1,a6
	endc
	move.b	#3,RESOLUTION.w
	move.b	#1,RESOLUTION+1.w
	move.w	RESOLUTION.w,(a6)+
	clr.b	RESOLUTION.w
	lea	frame(pc),a2
	bra	run_frames

frame:	lea	RESOLUTION.w,a0
	lea	RESOLUTION+1.w,a1
	lea	RESULTS+4,a6
	moveq	#0,d0
	moveq	#3,d2
	sync_to_beam	2676
	moveq	#1,d1
	nops	84

	rept	4
	band	a0,d2,REPTN
	band	a1,d2,(3-REPTN)
	endr
	rept	4
	band	a0,d1,REPTN
	endr
	rts
