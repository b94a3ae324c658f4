; Interrupts during long blits, and blits to the palette.
	include	"picture.i"

probe:	bsr	fill_screen
	move.l	#raster,$120.w
	move.b	#1,IERA.w
	move.b	#1,IMRA.w
	move.b	#3,TBDR.w
	move.b	#8,TBCR.w
	lea	frame(pc),a2
	bra	run_frames

frame:	move.l	#SCREEN,d2
	moveq	#2,d3
	move.b	#$80,d4
	bsr.s	blit
	move.l	#PALETTE,d2
	moveq	#0,d3
	move.b	#$c0,d4
	clr.b	IERA.w		; Hatari delays an interrupt that is raised twice during one blit
	bsr.s	blit
	move.b	#1,IERA.w
	move.l	#SCREEN,d2
	moveq	#2,d3
	move.b	#$80,d4
	bsr.s	start
	stop	#$2300
	bra.s	wait

blit:	bsr.s	start
wait:	nop
	btst	#7,(a0)
	bne.s	wait
	bra	mark

start:	lea	$ffff8a20.w,a0
	move.l	#$00020002,(a0)+
	move.l	#SCREEN+20000,(a0)+
	move.l	#-1,(a0)+
	move.w	#-1,(a0)+
	move.w	d3,(a0)+
	move.w	d3,(a0)+
	move.l	d2,(a0)+
	move.l	#80<<16+30,(a0)+
	move.w	#$0203,(a0)+
	move.b	d4,(a0)
	rts

raster:	move.w	sp,PALETTE+2.w
	move.b	COUNT_LOW.w,(a6)+
	rte
