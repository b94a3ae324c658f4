; Runs four timers, the VBL and the HBL together, with nested handlers, both end-of-interrupt modes and random masks.
	include	"prelude.i"

; define_handler NAME,CODE,IN_SERVICE,BIT
define_handler	macro
\1:	move.b	#\2,(a6)+
	move.b	ISRA.w,(a6)+
	move.b	IPRB.w,(a6)+
	move.b	COUNT_LOW.w,(a6)+
	btst	#3,VR.w
	beq.s	.end\@
	move.w	#$2500,sr
	nops	\2*5
	bclr	#\4,\3.w
.end\@	rte
	endm

probe:	move.l	#timer_a,$134.w
	move.l	#timer_b,$120.w
	move.l	#timer_c,$114.w
	move.l	#timer_d,$110.w
	move.l	#vbl,VBL_VECTOR.w
	move.b	#$21,IERA.w
	move.b	#$30,IERB.w
	move.b	#131,TADR.w
	move.b	#5,TBDR.w
	move.b	#47,TCDR.w
	move.b	#59,TDDR.w
	move.b	#1,TACR.w
	move.b	#8,TBCR.w
	move.b	#$32,TCDCR.w
	move.w	#399,d6
.next:	random	8,d0
	ori.w	#$40,d0
	move.b	d0,VR.w
	random	$21,d0
	move.b	d0,IMRA.w
	random	$30,d0
	move.b	d0,IMRB.w
	random	$0700,d0
	ori.w	#$2000,d0
	move.w	d0,sr
	random	255,d0
	bsr	delay
	dbf	d6,.next
	move.w	#$2700,sr
	rts

	define_handler	timer_a,1,ISRA,5
	define_handler	timer_b,2,ISRA,0
	define_handler	timer_c,3,ISRB,5
	define_handler	timer_d,4,ISRB,4
vbl:	move.l	#-1,(a6)+
	rte
