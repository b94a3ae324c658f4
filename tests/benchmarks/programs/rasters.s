; Sets a colour on every line from Timer B while mix.s runs. With WAIT defined, the CPU waits in STOP instead.
	clr.l	-(sp)
	move.w	#$20,-(sp)
	trap	#1
	move.l	#line,$120.w
	bclr	#3,$fffffa17.w		; automatic end of interrupt
	move.b	#1,$fffffa21.w
	move.b	#8,$fffffa1b.w
	bset	#0,$fffffa07.w
	bset	#0,$fffffa13.w
	ifd	WAIT
wait:	stop	#$2300
	bra.s	wait
	endc
	bra.s	start

line:	addq.w	#1,$ffff8240.w
	rte

	include	"mix.s"
