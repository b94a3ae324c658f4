; Switches the frequency briefly near the end of each line that determines the top or bottom border.
	include	"prelude.i"

probe:	move.b	#8,TBCR.w
	moveq	#2,d3
	moveq	#33,d4
	bsr.s	sweep
	moveq	#62,d4
	bsr.s	sweep
	move.w	#233,d4
	bsr.s	sweep
	move.w	#262,d4
	bsr.s	sweep
	moveq	#0,d3
	move.b	d3,SYNC.w
	moveq	#33,d4
	bsr.s	sweep
	move.w	#233,d4
sweep:	moveq	#11,d6
.next:	moveq	#-2,d0
	add.w	d4,d0
	bsr	wait_lines
	moveq	#60,d0
	add.w	d6,d0
	bsr	delay
	eori.b	#2,d3
	move.b	d3,SYNC.w
	eori.b	#2,d3
	move.b	d3,SYNC.w
	move.w	#258,d0
	tst.b	d3
	beq.s	.sixty
	move.w	#305,d0
.sixty:	sub.w	d4,d0
	mulu	#42,d0
.wait:	dbf	d0,.wait
	record_counter
	move.b	TBDR.w,(a6)+
	clr.b	(a6)+
	bsr	mark
	dbf	d6,.next
	rts
