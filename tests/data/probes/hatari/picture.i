; Common code of the picture probes: fills the screen and the palette with random values.
	include	"prelude.i"

; sync_to_beam COUNT: waits for COUNT + 1 iterations, then cancels the jitter with the video counter. Changes d1 and d3.
sync_to_beam	macro
	move.w	#\1,d1
.wait\@:	dbf	d1,.wait\@
	move.b	COUNT_LOW.w,d1
	moveq	#20,d3
	sub.b	d1,d3
	lsl.w	d3,d1
	endm

fill_screen:
	lea	SCREEN,a0
	move.w	#32767,d0
	bsr	fill
	lea	PALETTE.w,a0
	moveq	#15,d0
	bra	fill

; Calls a2 at the start of four frames, and returns when the last is over.
run_frames:	stop	#$2300
	moveq	#3,d0
.next:	stop	#$2300
	movem.l	d0/a2,-(sp)
	jsr	(a2)
	movem.l	(sp)+,d0/a2
	dbf	d0,.next
	stop	#$2300
	rts
