; The STE's scrolling and counter, changed on each line. MODE is the resolution.
	include	"picture.i"

probe:	bsr	fill_screen
	move.b	#MODE,RESOLUTION.w
	move.b	#6,BASE_LOW.w
	lea	frame(pc),a2
	bra	run_frames

frame:	move.w	#$2100,sr
	move.w	#279,d6
.line:	stop	#$2100
	random	15,d0
	btst	#5,d6
	bne.s	.late
	move.b	d0,SCROLL.w
	btst	#6,d6
	beq.s	.rest
	clr.b	SCROLL-1.w
	bra.s	.rest
.late:	move.b	d0,SCROLL-1.w
.rest:	move.b	d0,LINE_OFFSET.w
	dbf	d6,.line
	move.w	#$2300,sr
	rts
