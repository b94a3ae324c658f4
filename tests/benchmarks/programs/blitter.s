; Keeps the blitter busy with a skewed XOR of a whole screen.
	clr.l	-(sp)
	move.w	#$20,-(sp)
	trap	#1
again:	lea	$ffff8a20.w,a0
	move.l	#$00020002,(a0)+
	move.l	#source,(a0)+
	move.l	#-1,(a0)+
	move.w	#-1,(a0)+
	move.l	#$00020002,(a0)+
	move.l	$44e.w,(a0)+
	move.w	#80,(a0)+
	move.w	#200,(a0)+
	move.w	#$0206,(a0)+
	move.w	#$c003,(a0)
	nop
	nop
	bra.s	again

	bss
source:	ds.b	32000
