; Writes the STE's scroll, line offset, base and counter registers at random times, and records the counter.
	include	"prelude.i"

; sweep REGISTER,MASK
sweep	macro
	moveq	#2,d5
.frame\@
	moveq	#60,d0
	bsr	wait_lines
	moveq	#63,d6
.next\@	random	127,d0
	bsr	delay
	random	\2,d0
	move.b	d0,\1.w
	random	63,d0
	addi.w	#110,d0
	bsr	delay
	record_counter
	dbf	d6,.next\@
	dbf	d5,.frame\@
	clr.b	\1.w
	bsr	mark
	endm

probe:	sweep	LINE_OFFSET,31
	sweep	SCROLL,3
	sweep	SCROLL-1,3
	sweep	BASE_LOW,255
	sweep	COUNT_MID,255
	sweep	COUNT_LOW,255
	rts
