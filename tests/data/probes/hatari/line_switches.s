; Switches briefly to 60 Hz or high resolution at every position in a line, and records the counter and the line length.
	include	"prelude.i"

; sweep REGISTER,PULSE,NORMAL,NOPS
sweep	macro
	moveq	#4,d5
.frame\@
	moveq	#64,d0
	bsr	wait_lines
	moveq	#47,d6
.line\@	lea	\1.w,a1
	moveq	#\2,d2
	moveq	#\3,d3
	random	127,d0
	ifne	STE&(\2=2)
	cmpi.w	#$5a,d0		; Hatari's STE mishandles high resolution between cycles 42 and 56
	bcs.s	.valid\@
	addq.w	#6,d0
.valid\@
	endc
	move.w	d0,d4
	move.w	#$2100,sr
	stop	#$2100
	move.w	#$2700,sr
	bsr	delay
	move.b	d2,(a1)
	nops	\4
	move.b	d3,(a1)
	nops	60
	record_counter
	move.b	d4,-1(a6)
	dbf	d6,.line\@
	bsr	mark
	dbf	d5,.frame\@
	endm

probe:	sweep	SYNC,0,2,0
	sweep	SYNC,0,2,2
	sweep	SYNC,0,2,20
	sweep	RESOLUTION,2,0,0
	sweep	RESOLUTION,2,0,1
	sweep	RESOLUTION,2,0,3
	rts
