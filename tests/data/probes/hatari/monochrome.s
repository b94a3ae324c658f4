; Displays random pixels on the monochrome monitor. INK is bit 0 of colour 0.
	include	"picture.i"

probe:	bsr	fill_screen
	move.w	#INK,PALETTE.w
	lea	frame(pc),a2
	bra	run_frames

frame:	rts
