; Copies a screen with the blitter sharing the bus. The CPU polls it or, with RESTART defined, restarts it.
	clr.l	-(sp)
	move.w	#$20,-(sp)
	trap	#1
	move.w	#$2700,sr
	move.b	#2,$ffff820a.w
again:	lea	$ffff8a20.w,a0
	move.l	#$00020002,(a0)+
	move.l	#$40000,(a0)+
	move.l	#-1,(a0)+
	move.w	#-1,(a0)+
	move.l	#$00020002,(a0)+
	move.l	#$50000,(a0)+
	move.w	#80,(a0)+
	move.w	#200,(a0)+
	move.w	#$0203,(a0)+
	move.w	#$8003,(a0)
wait:
	ifd	RESTART
	bset	#7,(a0)
	nop
	else
	btst	#7,(a0)
	endc
	bne.s	wait
	lea	iteration_count(pc),a0
	addq.l	#1,(a0)
	bra.s	again

; The counter is as far from the end as in mix.s.
iteration_count:
	dc.l	0
	dcb.b	4096,0
