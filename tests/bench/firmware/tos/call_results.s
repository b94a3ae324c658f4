; Makes calls whose results are the same under any TOS, and stores each result as a long in `results`.

; call_tos TRAP,STACK_SIZE,FUNCTION: STACK_SIZE is the size of the arguments plus the function number.
call_tos	macro
	move.w	#\3,-(sp)
	trap	#\1
	lea	\2(sp),sp
	endm
record_long	macro
	call_tos	\1,\2,\3
	move.l	d0,(a6)+
	endm
; For a call that returns only a word.
record_word	macro
	call_tos	\1,\2,\3
	andi.l	#$FFFF,d0
	move.l	d0,(a6)+
	endm

	lea	results,a6
	movea.l	4(sp),a5
	lea	stack,sp
	pea	$8000
	pea	(a5)
	clr.w	-(sp)
	record_long	1,12,$4A		; Mshrink
	pea	$10000
	pea	(a5)
	clr.w	-(sp)
	record_long	1,12,$4A		; Mshrink cannot grow a block
	pea	2(a5)
	record_long	1,6,$49			; Mfree of an invalid address
	pea	$1000000
	record_long	1,6,$48			; Malloc of more than the free memory
	call_tos	1,2,$2F			; Fgetdta
	sub.l	a5,d0
	move.l	d0,(a6)+
	pea	1.w
	record_long	1,6,$20			; Super: query the mode
	pea	in_supervisor(pc)
	call_tos	14,6,38			; Supexec
	lea	8*4(a6),a6		; skip the routine's results, because Supexec restores a6
	move.l	d0,(a6)+
	clr.l	-(sp)
	call_tos	1,6,$20			; Super: enter supervisor mode, and leave it at another stack depth
	movea.l	sp,a4
	pea	$1234.w
	move.l	d0,-(sp)
	call_tos	1,6,$20
	move.l	(sp)+,(a6)+
	suba.l	sp,a4
	move.l	a4,(a6)+
	record_long	1,2,$0B			; Cconis
	record_word	1,2,$10			; Cconos
	move.w	#$FF,-(sp)
	record_long	1,4,6			; Crawio
	move.w	#40,-(sp)
	record_long	1,4,$3E			; Fclose of an invalid handle
	record_long	1,2,$154		; MiNT's Ssystem

	record_word	13,2,72			; an unknown function number
	record_word	13,2,6			; Tickcal
	move.w	#-1,-(sp)
	record_word	13,4,11			; Kbshift
	move.w	#2,-(sp)
	record_word	13,4,1			; Bconstat

	record_long	14,2,2			; Physbase
	record_long	14,2,3			; Logbase
	record_word	14,2,4			; Getrez
	record_word	14,2,89			; the Falcon's VgetMonitor
	moveq	#15,d7
.colour:
	move.w	#-1,-(sp)
	move.w	d7,-(sp)
	record_word	14,6,7			; Setcolor
	dbf	d7,.colour
	pea	7.w
	record_word	14,6,28			; Giaccess: the mixer
	move.w	#1,-(sp)
	call_tos	14,4,14			; Iorec
	movea.l	d0,a0
	move.w	4(a0),(a6)+
	clr.w	(a6)+

	pea	-1.w
	pea	-1.w
	pea	-1.w
	call_tos	14,14,16		; Keytbl: the letters and the keypad
	movea.l	d0,a0
	moveq	#2,d7
.table:	movea.l	(a0)+,a1
	move.l	$10(a1),(a6)+
	move.l	$1C(a1),(a6)+
	move.l	$2C(a1),(a6)+
	move.l	$64(a1),(a6)+
	move.l	$6E(a1),(a6)+
	dbf	d7,.table

	dc.w	$A000
	move.l	(a0),(a6)+
	move.l	-4(a0),(a6)+
	move.l	-46(a0),(a6)+
	move.l	-42(a0),(a6)+
	move.l	-692(a0),(a6)+
	movea.l	4(a1),a1
	move.l	36(a1),(a6)+
	move.l	80(a1),(a6)+
	suba.l	#results,a6
	move.l	a6,results_size
done:	bra.s	done

in_supervisor:
	lea	in_supervisor(pc),a1	; the addresses are stored relative to this
	move.l	4(sp),d0		; its own address, on the caller's stack
	sub.l	a1,d0
	move.l	d0,(a6)+
	movea.l	$4A2.w,a0		; the return address, in the save area
	move.l	40(a0),d0
	sub.l	a1,d0
	move.l	d0,(a6)+
	move.l	$42E.w,(a6)+		; phystop
	move.l	$436.w,(a6)+		; memtop
	move.l	$44E.w,(a6)+		; _v_bas_ad
	move.l	$452.w,(a6)+		; vblsem and nvbls
	move.l	$456.w,(a6)+		; _vblqueue
	move.b	$424.w,(a6)+		; memcntlr
	move.b	$FFFFFA17.w,(a6)+
	move.b	$FFFFFA09.w,(a6)+
	move.b	$FFFFFA1D.w,(a6)+
	pea	1.w
	call_tos	1,6,$20			; Super: query the mode
	rts

	bss
results_size:
	ds.l	1
results:
	ds.l	100
	ds.l	256
stack:	ds.w	1
