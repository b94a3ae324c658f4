; Opens the left border by other methods, each on a band of 8 lines: with a switch to medium resolution, either to
; scroll by 4 pixels or to stay in it, and with the STE's short switch. Then draws blank, empty, short and long lines.
	include	"picture.i"

; band EARLY,MIDDLE,LATE: eight lines of 512 cycles. EARLY takes 48 cycles from 4 before the line starts, MIDDLE takes 36
; from cycle 356, and LATE takes 20 from cycle 440.
band	macro
	rept	8
	\1
	nops	78
	\2
	nops	12
	\3
	nops	12
	endr
	endm

; open BEFORE_SECOND,SECOND,BEFORE_THIRD: high resolution on cycle 0, then SECOND, then low
open	macro
	move.b	d2,(a1)
	nops	\1
	move.b	\2,(a1)
	nops	\3
	move.b	d0,(a1)
	nops	6-\1-\3
	endm

; pulse REGISTER,BEFORE,VALUE,NORMAL,LENGTH: LENGTH counts in NOPs
pulse	macro
	nops	\2
	move.b	\3,(\1)
	move.b	\4,(\1)
	nops	\5-4-\2
	endm

open_right	macro
	pulse	a0,4,d0,d2,9
	endm

stabilise	macro
	pulse	a1,0,d2,d0,5
	endm

stay_medium	macro
	move.b	d2,(a1)
	nop
	move.b	d0,(a1)
	nops	\1
	move.b	d1,(a1)
	nops	5-\1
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
	nops	95

	band	<open 0,d0,0>,open_right,stabilise
	band	<open 0,d0,0>,<nops 9>,<nops 5>
	band	<nops 12>,open_right,stabilise
	band	<open 0,d1,0>,open_right,<nops 5>
	band	<open 0,d1,1>,open_right,stabilise
	band	<open 0,d1,2>,open_right,stabilise
	band	<open 0,d1,3>,open_right,stabilise
	band	<open 0,d1,4>,open_right,stabilise
	band	<stay_medium 0>,open_right,stabilise
	band	<stay_medium 2>,open_right,stabilise
	band	<pulse a0,7,d0,d2,12>,<nops 9>,<nops 5>
	band	<pulse a1,7,d2,d0,12>,<nops 9>,<nops 5>
	band	<nops 12>,<pulse a0,3,d0,d2,9>,<nops 5>

; From here on, each line's code starts 4 cycles earlier.
	nops	127
	band	<open 0,d0,0>,<pulse a0,5,d0,d2,9>,<nops 5>
	rts
