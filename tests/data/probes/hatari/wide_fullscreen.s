; Combines the STE's short left border switch with its 336-pixel line, which gives 232 bytes. Then shows that switch
; alone, and whole lines at 60 Hz in the 50 Hz frame.
	include	"picture.i"

; Eight lines of 512 cycles, from 8 cycles before the first starts.
band	macro
	rept	8
	move.b	d2,(a1)
	move.b	d0,(a1)
	nops	91
	move.b	d0,(a0)
	move.b	d2,(a0)
	nops	29
	endr
	endm

probe:	bsr	fill_screen
	lea	frame(pc),a2
	bra	run_frames

frame:	lea	SYNC.w,a0
	lea	RESOLUTION.w,a1
	moveq	#0,d0
	moveq	#2,d2
	sync_to_beam	2676
	moveq	#1,d1
	nops	95+127-64
	move.b	d1,SCROLL.w
	move.b	d0,SCROLL-1.w
	nops	64-6
	band
	nops	64
	move.b	d0,SCROLL.w
	nops	64-3
	band
	move.b	d0,(a0)
	nops	1000
	move.b	d2,(a0)
	rts
