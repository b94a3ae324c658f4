; Records the start time of each interrupt handler while the CPU executes different instructions.
	include	"prelude.i"

; run_under_mask MASK,INSTRUCTION: repeats INSTRUCTION until d4 interrupts have been taken
run_under_mask	macro
	move.w	d4,d5
	move.w	#\1,sr
.loop\@	\2
	tst.w	d5
	bgt.s	.loop\@
	move.w	#$2700,sr
	endm

; run_workloads MASK
run_workloads	macro
	run_under_mask	\1,<stop #\1>
	run_under_mask	\1,nop
	run_under_mask	\1,<exg d0,d1>
	run_under_mask	\1,<divu #7,d2>
	run_under_mask	\1,<movem.l (a6),d0-d1/a0-a3>
	run_under_mask	\1,<tst.b KEY_STATUS.w>
	run_under_mask	\1,<move.w d0,PALETTE.w>
	run_under_mask	\1,<eori.w #$0400,sr>
	endm

probe:	move.l	#handler,HBL_VECTOR.w
	moveq	#12,d4
	run_workloads	$2100
	move.l	#handler,VBL_VECTOR.w
	moveq	#3,d4
	run_workloads	$2300
	move.l	#empty_handler,VBL_VECTOR.w

	move.l	#handler,$120.w
	move.b	#1,IERA.w
	move.b	#1,IMRA.w
	moveq	#12,d4
	moveq	#6,d6
.delay:	move.b	#29,TBDR.w
	moveq	#1,d0
	add.w	d6,d0
	move.b	d0,TBCR.w
	bsr	timer
	subq.w	#3,d6
	bpl.s	.delay

	move.b	#1,TBDR.w
	move.b	#8,TBCR.w
	bsr	timer
	bset	#3,AER.w
	move.b	#3,TBDR.w
	move.b	#8,TBCR.w
	bsr	timer
	clr.b	SYNC.w
	move.b	#8,TBCR.w
	bsr	timer
	bclr	#3,AER.w
	move.b	#8,TBCR.w
	bsr	timer

; This case is last, because Hatari shortens a frame that ends during an access to the MFP.
	move.b	#29,TBDR.w
	move.b	#2,TBCR.w
	moveq	#40,d4
	run_under_mask	$2500,<tst.b GPIP.w>
	rts

timer:	run_workloads	$2300
	clr.b	TBCR.w
	rts

handler:
	bsr	mark
	subq.w	#1,d5
	rte
