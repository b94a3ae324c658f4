; Records the counter and the pending bit of every timer, with every prescaler and in event count mode: running, stopped
; and restarted. Hatari's counter reaches 0 where the chip's stays at 1, so those two values are recorded alike.
	include	"prelude.i"

; test_timer CONTROL,DATA,CONTROL_SHIFT,MODE_SELECTOR
test_timer	macro
	move.w	#79,d6
.next\@	random	255,d1
	btst	#0,d6
	beq.s	.long\@
	andi.w	#7,d1
.long\@	move.b	d1,\2.w
	bsr	\4
	rol.b	#\3,d1
	move.b	d1,\1.w
	lea	\2.w,a1
	bsr	sample_timer
	random	255,d0
	move.b	d0,\2.w
	bsr	sample_timer
	btst	#1,d6
	beq.s	.same\@
	cmpi.b	#1,d3
	beq.s	.same\@
	bsr	delay_mode
	beq.s	.same\@
	rol.b	#\3,d1
	move.b	d1,\1.w
	bsr	sample_timer
.same\@	clr.b	\1.w
	bsr	sample_timer
	move.b	d1,\1.w
	bsr	sample_timer
	clr.b	\1.w
	dbf	d6,.next\@
	endm

; record_count REGISTER: takes the same time for any count
record_count	macro
	move.b	\1,d4
	subq.b	#1,d4
	moveq	#0,d4
	addx.b	d4,\1
	move.b	\1,(a6)+
	endm

probe:	move.b	#$21,IERA.w
	move.b	#$30,IERB.w
	test_timer	TACR,TADR,8,any_mode
	test_timer	TBCR,TBDR,8,any_mode
	test_timer	TCDCR,TCDR,4,delay_mode
	test_timer	TCDCR,TDDR,8,delay_mode
	rts

any_mode:
	random	15,d1
	cmpi.w	#8,d1
	bhi.s	delay_mode
	rts
delay_mode:
	random	7,d1
	rts

sample_timer:	random	255,d0
	bsr	delay
	move.b	(a1),d2
	move.b	(a1),d3
	record_count d2
	record_count d3
	move.b	IPRA.w,(a6)+
	move.b	IPRB.w,(a6)+
	clr.b	IPRA.w
	clr.b	IPRB.w
	rts
