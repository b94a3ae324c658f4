; The start of every probe. It synchronises the beam, the E clock and the chips to the same state in any emulator, and
; calls `probe` in supervisor mode with interrupts disabled. A probe stores its results through a6, and calls `mark` to
; record the clock.

WORK		equ	$40000
RESULTS		equ	$50000
SCREEN		equ	$78000

HBL_VECTOR	equ	$68
VBL_VECTOR	equ	$70
BASE_HIGH	equ	$ffff8201
BASE_MID	equ	$ffff8203
COUNT_HIGH	equ	$ffff8205
COUNT_MID	equ	$ffff8207
COUNT_LOW	equ	$ffff8209
SYNC		equ	$ffff820a
BASE_LOW	equ	$ffff820d
LINE_OFFSET	equ	$ffff820f
PALETTE		equ	$ffff8240
RESOLUTION	equ	$ffff8260
SCROLL		equ	$ffff8265
GPIP		equ	$fffffa01
AER		equ	$fffffa03
IERA		equ	$fffffa07
IERB		equ	$fffffa09
IPRA		equ	$fffffa0b
IPRB		equ	$fffffa0d
ISRA		equ	$fffffa0f
ISRB		equ	$fffffa11
IMRA		equ	$fffffa13
IMRB		equ	$fffffa15
VR		equ	$fffffa17
TACR		equ	$fffffa19
TBCR		equ	$fffffa1b
TCDCR		equ	$fffffa1d
TADR		equ	$fffffa1f
TBDR		equ	$fffffa21
TCDR		equ	$fffffa23
TDDR		equ	$fffffa25
KEY_STATUS	equ	$fffffc00
KEY_DATA	equ	$fffffc02

; nops COUNT
nops	macro
	dcb.w	\1,$4e71
	endm

; random MASK,REGISTER: the next number from the generator in d7
random	macro
	mulu	#25173,d7
	addi.w	#13849,d7
	move.w	d7,\2
	ror.w	#7,\2
	andi.w	#\1,\2
	endm

; record_counter: stores the video counter's three bytes, and a fourth to keep a6 even
record_counter	macro
	move.b	COUNT_HIGH.w,(a6)+
	move.b	COUNT_MID.w,(a6)+
	move.b	COUNT_LOW.w,(a6)+
	clr.b	(a6)+
	endm

	text
	clr.l	-(sp)
	move.w	#$20,-(sp)
	trap	#1
begin:	move.w	#$2700,sr
	lea	WORK,sp
	lea	RESULTS,a6
	lea	AER.w,a0
	moveq	#17,d0
.clear:	clr.b	(a0)
	addq.l	#2,a0
	dbf	d0,.clear
	move.b	#$40,VR.w
	move.l	#empty_handler,HBL_VECTOR.w
	move.l	#empty_handler,VBL_VECTOR.w
	move.b	#2,SYNC.w
	move.b	#SCREEN>>16,BASE_HIGH.w
	move.b	#SCREEN>>8&255,BASE_MID.w
	lea	PALETTE.w,a0
	moveq	#7,d0
.black:	clr.l	(a0)+
	dbf	d0,.black
	stop	#$2300
	stop	#$2300

; Because of the E clock, the VBL's delay cycles through five values. Wait for the longest, which occurs once.
	moveq	#0,d2
	moveq	#4,d3
.find:	bsr.s	measure_vbl_delay
	cmp.b	d2,d0
	bls.s	.less
	move.b	d0,d2
.less:	dbf	d3,.find
.again:	bsr.s	measure_vbl_delay
	cmp.b	d2,d0
	bne.s	.again

	move.w	#$2700,sr
	move.b	#3,KEY_STATUS.w
	move.b	#$16,KEY_STATUS.w
	movem.l	(a6),d0-d7/a0-a5
	bsr.s	mark
	bsr	probe
	bsr.s	mark
done:	bra.s	done

measure_vbl_delay:
	stop	#$2300
	move.w	#2688,d0
	btst	#1,RESOLUTION.w
	beq.s	.wait
	move.w	#626,d0
.wait:	dbf	d0,.wait
	move.b	COUNT_LOW.w,d0
	rts

mark:	rts
empty_handler:	rte

; Takes 4 * d0 cycles more than with d0 = 0, up to d0 = 255.
delay:	add.w	d0,d0
	neg.w	d0
	move.l	a0,-(sp)
	lea	.end(pc),a0
	jmp	0(a0,d0.w)
	nops	255
.end:	movea.l	(sp)+,a0
	rts

; Returns just after the next VBL, and then d0 + 1 HBLs.
wait_lines:
	move.w	#$2300,sr
	stop	#$2300
	move.w	#$2100,sr
.line:	stop	#$2100
	dbf	d0,.line
	move.w	#$2700,sr
	rts

; Fills d0 + 1 words from a0 with random bits.
fill:	random	$ffff,d1
	move.w	d1,(a0)+
	dbf	d0,fill
	rts
