; Records when the keyboard's ACIA accepts each byte, and its transmitter interrupt.
	include	"prelude.i"

probe:	moveq	#99,d6
.next:	move.b	#$11,KEY_DATA.w
	move.b	KEY_STATUS.w,(a6)+
.full:	btst	#1,KEY_STATUS.w
	beq.s	.full
	bsr	mark
	random	$7ff,d0
.wait:	dbf	d0,.wait
	dbf	d6,.next
	move.b	#$36,KEY_STATUS.w
	move.b	KEY_STATUS.w,(a6)+
	moveq	#~8,d0			; the blitter's pin differs between versions of Hatari
	and.b	GPIP.w,d0
	move.b	d0,(a6)+
	rts
