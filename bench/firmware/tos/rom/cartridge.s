; The cartridge that connects an external TOS to the host. Each ILLEGAL marks a host routine, which external_tos.cpp
; selects by its label and which sets the PC.

	org	$FA0000

	dc.l	$ABCDEF42		; an application cartridge
	dc.l	0			; no other application follows
	dc.l	$08000000+initialise	; bit 27: call it after GEMDOS is initialised and before the disk is booted
	dc.l	0,0,0			; no entry point for the desktop, date or size
	dc.b	'WICK'
	dcb.b	10,0

initialise:
	illegal
return_from_routine:
	rts

call_returned:
	illegal
unhandled_exception:
	illegal
unhandled_interrupt:
	illegal

; These three are installed in vectors. They continue in TOS's own handler unless the host completes the call.
console_output:
	illegal
raw_console_output:
	illegal
gemdos:	illegal
return_from_exception:
	rte

; Continues a Pexec of a host file. The arguments of a Pexec that only creates a basepage are on the stack.
create_basepage:
	trap	#1
	lea	16(sp),sp
load_program:
	illegal

; Ends a Pexec whose program does not fit in the memory block at d0.
free_basepage:
	move.l	d0,-(sp)
	move.w	#$49,-(sp)		; Mfree
	trap	#1
	addq.l	#6,sp
	moveq	#-39,d0			; ENSMEM
	rte
