; Runs mix.s under frequent interrupts: Timer A plays a sample at 20 kHz or, with HBL defined, each line sets a colour.
; It installs every handler that it needs, so that it also runs without TOS.
	clr.l	-(sp)
	move.w	#$20,-(sp)
	trap	#1
	move.w	#$2700,sr
	move.b	#2,$ffff820a.w
	move.l	#return,$70.w
	clr.b	$fffffa07.w
	clr.b	$fffffa09.w
	ifd	HBL
	move.l	#line,$68.w
	move.w	#$2100,sr
	else
	move.l	#timer,$134.w
	move.b	#$40,$fffffa17.w	; automatic end of interrupt
	move.b	#31,$fffffa1f.w
	move.b	#1,$fffffa19.w
	bset	#5,$fffffa07.w
	bset	#5,$fffffa13.w
	move.w	#$2300,sr
	endc
	lea	source(pc),a4
	bra.s	start

timer:	move.b	#8,$ffff8800.w
	move.b	(a4),$ffff8802.w
	addq.b	#1,(a4)
return:	rte
line:	addq.w	#1,$ffff8240.w
	rte
source:	dc.w	0

	include	"mix.s"
