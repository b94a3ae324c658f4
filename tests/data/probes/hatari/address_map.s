; Records which hardware addresses are decoded, their access times, and their values after writes.
	include	"prelude.i"

; scan INSTRUCTION,STEP: a bit for each address, set for a bus error
scan	macro
	lea	$ffff8000.w,a0
	lea	.back\@(pc),a1
.byte\@	moveq	#7,d2
.bit\@	add.b	d1,d1
	\1
.back\@	addq.l	#\2,a0
	dbf	d2,.bit\@
	move.b	d1,(a6)+
	move.w	a0,d0
	cmpi.w	#$9400,d0
	bne.s	.on\@
	lea	$fffff800.w,a0
.on\@	tst.w	d0
	bne.s	.byte\@
	bsr	mark
	endm

probe:	move.l	#bus_error_handler,8.w
	movea.l	sp,a5
	lea	ranges(pc),a2
.range:	move.w	(a2)+,d0
	beq.s	.scan
	movea.w	d0,a0
	move.w	(a2)+,d2
.address:	moveq	#-1,d3
	bsr.s	test_value
	moveq	#2,d3
	bsr.s	test_value
	moveq	#0,d3
	bsr.s	test_value
	bsr	mark
	addq.l	#1,a0
	dbf	d2,.address
	bra.s	.range
.scan:	bra.s	scans

test_value:	lea	.read(pc),a1
	move.b	d3,(a0)
.read:	lea	.end(pc),a1
	moveq	#$55,d0
	move.b	(a0),d0
.end:	move.b	d0,(a6)+
	rts

bus_error_handler:
	lea	14(sp),sp
	addq.b	#1,d1
	jmp	(a1)

scans:	scan	<tst.b (a0)>,1
	scan	<tst.w (a0)>,2
	rts

; Pairs of a first address and a count minus 1. The omitted registers would start a device, have random or
; unimplemented bits in Hatari, or differ between its versions.
ranges:	dc.w	$8002,15,$8200,4,$820b,1,$820e,4,$8262,31,$8600,17,$8800,7,$8902,29,$8921,0,$8926,27,$8a3a,1,$8a3e,2
	dc.w	$9000,2,$9200,16,$9218,13,$fa02,20,$fa1f,34,$fc07,4,0
