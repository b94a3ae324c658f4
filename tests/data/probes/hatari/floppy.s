; Runs WD1772 commands, with a mark after each, and records the registers and the data that each leaves.
	include	"prelude.i"

DISK_DATA	equ	$ffff8604
DISK_MODE	equ	$ffff8606
DMA_HIGH	equ	$ffff8609
SIDE_0		equ	5
SIDE_1		equ	4
READ		equ	$000
WRITE		equ	$100

; command PORT_A,DIRECTION,SECTOR_COUNT,SECTOR,DATA,COMMAND
command	macro
	dc.w	\1,\2,\3,\4,\5,\6
	endm

probe:	lea	commands(pc),a0
	lea	DISK_DATA.w,a1
	lea	DISK_MODE.w,a2
	lea	DMA_HIGH-2.w,a3
	move.l	#WORK+$100,d6
.next:	movem.w	(a0)+,d0-d5
	move.b	#14,$ffff8800.w
	move.b	d0,$ffff8802.w
	move.l	d6,d0
	tst.w	d1
	beq.s	.address
	move.l	#WORK+$100,d0
.address:
	move.b	d0,6(a3)
	lsr.l	#8,d0
	movep.w	d0,2(a3)
	ori.w	#$90,d1
	eori.w	#$100,d1
	move.w	d1,(a2)
	eori.w	#$100,d1
	move.w	d1,(a2)
	move.w	d2,(a1)
	eori.w	#$90^$84,d1
	move.w	d1,(a2)
	move.w	d3,(a1)
	addq.w	#2,d1
	move.w	d1,(a2)
	move.w	d4,(a1)
	subq.w	#6,d1
	move.w	d1,(a2)
	move.w	d5,(a1)
.wait:	btst	#5,GPIP.w
	bne.s	.wait
	bsr	mark
	moveq	#2,d0
.record:
	move.w	d1,(a2)
	move.w	(a1),(a6)+		; the status, track and sector registers
	addq.w	#2,d1
	dbf	d0,.record
	andi.w	#$fffd,-6(a6)		; without the index pulse
	moveq	#7,d0
	and.w	(a2),d0
	move.w	d0,(a6)+
	movep.w	4(a3),d0
	move.w	d0,(a6)+
	mulu	#512,d2
	add.l	d2,d6
	tst.w	(a0)
	bne	.next

	move.w	#$80,(a2)
.motor:	move.w	(a1),d0
	tst.b	d0
	bmi.s	.motor
	bsr	mark
	move.w	#$80,(a1)		; spin up, and read
.spin:	btst	#5,GPIP.w
	bne.s	.spin
	rts

commands:
	command	SIDE_0,READ,0,1,0,$03	; Restore, with a spin-up from an unknown angle
	command	SIDE_0,READ,1,1,0,$80	; synchronises with the disk
	command	SIDE_0,READ,1,2,0,$80	; the next sector
	command	SIDE_0,READ,1,2,0,$80	; a whole revolution
	command	SIDE_1,READ,1,9,0,$80
	command	SIDE_1,READ,1,1,0,$84	; with the settle delay
	command	SIDE_0,READ,0,1,10,$13	; Seek at each step rate
	command	SIDE_0,READ,0,1,12,$10
	command	SIDE_0,READ,0,1,9,$11
	command	SIDE_0,READ,0,1,30,$12
	command	SIDE_0,READ,0,1,30,$13	; no step
	command	SIDE_0,READ,1,5,0,$80
	command	SIDE_0,READ,0,1,33,$17	; with verification
	command	SIDE_0,READ,0,1,0,$53	; Step In
	command	SIDE_0,READ,0,1,0,$33	; Step
	command	SIDE_0,READ,0,1,0,$73	; Step Out
	command	SIDE_0,READ,1,3,0,$80
	command	SIDE_0,READ,1,1,0,$c0	; Read Address
	command	SIDE_0,READ,1,20,0,$80	; record not found
	command	SIDE_1,READ,9,4,0,$90	; multiple sectors, to the end of the track
	command	SIDE_1,READ,2,7,0,$90	; more sectors than the DMA's count
	command	SIDE_0,WRITE,2,6,0,$a0	; Hatari decrements the count 16 bytes late in a write
	command	SIDE_0,READ,1,6,0,$80
	command	SIDE_0,READ,12,1,0,$e0	; Read Track
	command	SIDE_0,READ,1,2,0,$80
	command	SIDE_0,READ,0,1,0,$43	; Step In without updating the track register
	command	SIDE_0,READ,0,1,34,$17	; so that verification fails
	command	SIDE_0,READ,0,1,0,$03
	dc.w	0
