; Samples the video counter throughout frames at each refresh rate of the monitor.
	include	"prelude.i"

probe:	bsr.s	sample_counter
	btst	#1,RESOLUTION.w
	bne	sample_counter
	move.b	#1,RESOLUTION.w
	move.b	#5,BASE_HIGH.w
	bsr.s	sample_counter
	stop	#$2300
	clr.b	SYNC.w
	bsr.s	sample_counter
	stop	#$2300
	move.b	#2,SYNC.w
sample_counter:	move.w	#1299,d6
.next:	clr.b	(a6)+
	movea.w	#$8205,a0
	movep.w	0(a0),d0
	move.b	4(a0),(a6)+
	move.w	d0,(a6)+
	random	63,d0
	lsl.w	d0,d1
	dbf	d6,.next
	bra	mark
