; Records the end times of DMA sound frames in each mode, and the registers before and after.
	include	"prelude.i"

probe:	move.l	#frame_end_handler,$134.w
	move.b	#$20,IERA.w
	move.b	#$20,IMRA.w
	move.b	#1,TADR.w
	move.b	#8,TACR.w
	lea	$ffff8901.w,a0
	move.l	#WORK>>16<<16,d0
	movep.l	d0,0(a0)
	move.b	#WORK>>16,14(a0)
	move.b	#4,16(a0)
	moveq	#7,d6
.mode:	move.b	d6,d0
	andi.b	#3,d0
	btst	#2,d6
	beq.s	.stereo
	tas	d0
.stereo	move.b	d0,32(a0)
	bsr	mark
	move.b	#3,(a0)
	move.b	GPIP.w,(a6)+
	stop	#$2500
	move.b	#1,(a0)
	stop	#$2500
	move.b	(a0),(a6)+
	move.b	10(a0),(a6)+
	move.b	GPIP.w,(a6)+
	move.w	#2000,d0
.drain:	dbf	d0,.drain
	dbf	d6,.mode
	rts

frame_end_handler:	bsr	mark
	rte
