; d2 = d0 * d1, for two bytes
multiply:
	moveq	#0,d2
	moveq	#7,d3
.bit:	add.w	d2,d2
	add.b	d0,d0
	bcc.s	.zero
	add.w	d1,d2
.zero:	dbf	d3,.bit
	rts
