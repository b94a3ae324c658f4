; Runs random blits with every operation, skew and direction, in hog mode and in shared mode with several kinds of code.
	include	"prelude.i"

CONTROL	equ	$ffff8a3c

; blits CONTROL_BITS,START,WHILE_BUSY
run_blits	macro
	moveq	#39,d6
.next\@	bsr	prepare
	ori.b	#\1,d0
	\2
.busy\@	\3
	btst	#7,(a0)
	bne.s	.busy\@
	bsr	report
	dbf	d6,.next\@
	endm

probe:	lea	WORK,a0
	move.w	#$3fff,d0
	bsr	fill
	lea	$ffff8a00.w,a0
	moveq	#15,d0
	bsr	fill
	run_blits	$c0,<move.b d0,(a0)>,nop
	run_blits	$c0,<or.b d0,(a0)>,<mulu d0,d1>
	run_blits	$c0,<move.b d0,CONTROL.w>,<lsl.l #7,d1>
	run_blits	$c0,<or.b d0,(a0)>,<move.w -(a2),d1>
	run_blits	$80,<move.b d0,(a0)>,nop
	run_blits	$80,<or.b d0,(a0)>,<divu #3,d1>
	run_blits	$80,<move.b d0,(a0)>,<bset #7,(a0)>
	run_blits	$80,<move.b d0,(a0)>,<tas (a0)>
	run_blits	$80,<move.b d0,(a0)>,<exg d1,d2>
	run_blits	$80,<move.b d0,(a0)>,<move.w -4(a0),(a6)+>
	rts

; Returns the smudge bit and the halftone line in d0.
prepare:
	lea	$ffff8a20.w,a0
	lea	WORK+$2000,a2
	bsr.s	set_steps
	bsr	set_end_mask
	bsr	set_end_mask
	bsr	set_end_mask
	lea	WORK+$5000,a2
	bsr.s	set_steps
	bsr	set_count
	bsr	set_count
	random	$030f,d0
	move.w	d0,(a0)+
	random	$cf,d0
	move.b	d0,1(a0)
	clr.b	(a0)
	random	$2f,d0
	rts

set_steps:	bsr.s	set_step
	bsr.s	set_step
	random	$7fe,d0
	adda.w	d0,a2
	move.l	a2,(a0)+
	rts

set_step:	random	30,d0
	subi.w	#12,d0
	move.w	d0,(a0)+
	rts

set_end_mask:
	random	$ffff,d0
	bmi.s	.some
	moveq	#-1,d0
.some:	move.w	d0,(a0)+
	rts

set_count:	random	7,d0
	addq.w	#1,d0
	move.w	d0,(a0)+
	rts

report:	bsr	mark
	move.l	$ffff8a24.w,(a6)+
	move.l	$ffff8a32.w,(a6)+
	move.l	$ffff8a36.w,(a6)+
	move.w	(a0),(a6)+
	move.b	GPIP.w,(a6)+
	clr.b	(a6)+
	rts
