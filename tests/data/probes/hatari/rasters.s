; Changes the palette throughout each line. RATE and MODE are the values of the sync and resolution registers.
	include	"picture.i"

probe:	bsr	fill_screen
	move.b	#RATE,SYNC.w
	move.b	#MODE,RESOLUTION.w
	lea	frame(pc),a2
	bra	run_frames

frame:	lea	PALETTE.w,a0
	move.w	#799,d6
.next:	random	6,d0
	move.w	d7,0(a0,d0.w)
	move.b	d7,3(a0)
	move.w	d6,(a0)
	dbf	d6,.next
	rts
