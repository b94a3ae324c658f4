; Records each chip's access time, from both phases of the bus and each phase of the E clock.
	include	"prelude.i"

; measure INSTRUCTION
measure	macro
	moveq	#4,d6
.next\@	movea.l	a0,a1
	lsl.w	d6,d5
	\1
	lsl.w	d6,d5
	bsr	mark
	dbf	d6,.next\@
	endm

probe:	lea	$ffff8800.w,a0
	bsr	measure_writes
	measure	<movem.l d0-d4,(a1)>
	measure	<movem.w d0-d3,(a1)>
	measure	<move.l (a1),(a1)>
	bsr	measure_reads
	lea	PALETTE.w,a0
	bsr	measure_writes
	bsr	measure_reads
	addq.l	#2,a0
	measure	<move.w d0,-(a1)>
	lea	RESOLUTION.w,a0
	measure	<move.b d0,0(a1,d0.w)>
	measure	<move.b 0(a1,d0.w),d1>
	lea	SYNC.w,a0
	measure	<move.b 0(a1,d0.w),(a1)>
	lea	IERA-1.w,a0
	moveq	#0,d0
	measure	<move.w d0,(a1)>
	measure	<move.l (a1),d1>
	measure	<movep.l d0,1(a1)>
	measure	<bclr #1,1(a1,d0.w)>
	lea	KEY_STATUS.w,a0
	bsr	measure_reads
	lea	$ffff8604.w,a0
	measure	<move.w #$80,2(a1)>
	measure	<move.w (a1),d1>
	measure	<move.w 2(a1),d1>
	measure	<move.w #$90,2(a1)>
	measure	<move.w (a1),d1>

	lea	$ffff8800.w,a0
	moveq	#17,d0
.sound:	move.b	d0,(a0)
	move.b	#$ff,2(a0)
	move.b	(a0),(a6)+
	move.b	d0,(a0)
	move.b	(a0),(a6)+
	dbf	d0,.sound
	rts

measure_writes:	moveq	#0,d0
	measure	<move.b d0,(a1)>
	measure	<move.w d0,(a1)>
	measure	<move.l d0,(a1)>
	measure	<move.b d0,2(a1,d0.w)>
	measure	<movep.w d0,0(a1)>
	measure	<movep.l d0,0(a1)>
	measure	<clr.w (a1)>
	rts

measure_reads:	moveq	#0,d0
	measure	<move.b (a1),d1>
	measure	<move.w (a1),d1>
	measure	<move.l (a1),d1>
	measure	<move.b 0(a1,d0.w),d1>
	measure	<movep.w 0(a1),d1>
	measure	<movep.l 0(a1),d1>
	rts
