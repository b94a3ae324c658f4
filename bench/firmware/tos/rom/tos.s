; The built-in TOS: interrupt handlers, and the routines that must wait or call a program's code.
; Each ILLEGAL marks a host routine, which tos.cpp selects by its label and which sets the PC.

	include	"variables.i"

	org	$E00000

header:	bra.s	restart
	dc.w	$0162			; version, which rom.cpp changes for the ST
	dc.l	restart
	dc.l	header
	dc.l	$FE00			; first free RAM
	dc.l	restart
	dc.l	0			; no GEM
	dc.l	$01111990		; date in BCD
	dc.w	7			; UK, PAL
	dc.w	$142B			; date in GEMDOS format
	dc.l	0			; no memory pool
	dc.l	kbshift
	dc.l	running_process
	dc.l	0

; Programs that have overwritten the system exit through here. The JMP leaves the ROM's mirror at $FC0000.
restart:
	jmp	warm_start
warm_start:
	move.w	#$2700,sr
	cmpi.l	#$31415926,resvalid.w
	bne.s	exit_to_desktop
	movea.l	resvector.w,a0
	lea	exit_to_desktop(pc),a6
	jmp	(a0)
exit_to_desktop:
	illegal

boot_sector_returned:
	illegal
call_returned:
	illegal
unhandled_exception:
	illegal
unhandled_interrupt:
	illegal

; ---------------------------------------------------------------------------------------------------------------------
; Trap handlers. A call that must wait for a key continues at the STOP before its host routine. Each `charge_` routine
; takes the call's cycles in short slices, so that interrupts are still handled, and continues after itself.

; Calls the process's termination handler, and then repeats the Pterm call.
call_termination_handler:
	movem.l	d0-d7/a0-a6,-(sp)
	movea.l	etv_term.w,a0
	jsr	(a0)
	movem.l	(sp)+,d0-d7/a0-a6
	bra.s	gemdos

	stop	#$2300
gemdos:	illegal
gem:	illegal
line_a:	illegal

; Removes the registers that GEMDOS saved on a supervisor-mode caller's stack.
leave_gemdos:
	lea	44(sp),sp
charge_cycles:
	illegal
return_from_exception:
	rte

; Moves the exception frame and the preserved registers to the save area, and switches to the caller's stack. Depackers
; depend on this layout, and a call from an interrupt handler needs space in that area.
enter_bios	macro
	movea.l	savptr.w,a1
	move.w	(sp)+,d0
	move.w	d0,-(a1)
	move.l	(sp)+,-(a1)
	movem.l	d3-d7/a3-a7,-(a1)
	move.l	a1,savptr.w
	btst	#13,d0
	bne.s	\1
	move.l	usp,sp
	endm

bios_trap:
	enter_bios bios
	bra.s	bios
	stop	#$2300
bios:	illegal
xbios_trap:
	enter_bios xbios
xbios:	illegal

; Continues at a0, which is `leave_bios` or one of the routines that follow it.
charge_bios_cycles:
	illegal
	jmp	(a0)

; Calls the routine whose address follows the function number. Atari's TOS clears a5, and EmuTOS does not.
supexec:
	addq.l	#2,sp
	movea.l	(sp),a0
	suba.l	a5,a5
	jsr	(a0)
leave_bios:
	movea.l	savptr.w,a1
	movem.l	(a1)+,d3-d7/a3-a7
	move.l	(a1)+,-(sp)
	move.w	(a1)+,-(sp)
	move.l	a1,savptr.w
	rte

; Passes the arguments at a4 to the driver at a3, which the program has installed in a device vector.
call_driver:
	movea.l	a4,sp
	suba.l	a5,a5
	jsr	(a3)
	bra.s	leave_bios

vsync:	bsr.s	wait_for_vertical_blank
	bra.s	leave_bios

; Sets the resolution in d3 after the next vertical blank.
change_resolution:
	bsr.s	wait_for_vertical_blank
set_resolution:
	illegal

wait_for_vertical_blank:
	move.l	frclock.w,d0
.wait:	stop	#$2300
	cmp.l	frclock.w,d0
	beq.s	.wait
	rts

; Sends d3 + 1 bytes from a3 to the ACIA at a4.
send_bytes:
	btst	#1,(a4)
	beq.s	send_bytes
	move.b	(a3)+,2(a4)
	dbf	d3,send_bytes
	bra.s	leave_bios

; The initial contents of the device vectors. A driver makes BIOS call d0, with device d1 as its first argument unless
; d1 is negative. A call that comes from the ROM does not go through the vectors again.
call_bios:
	move.l	12(sp),-(sp)
	move.l	12(sp),-(sp)
	move.l	12(sp),-(sp)
	tst.w	d1
	bmi.s	.call
	move.w	d1,(sp)
.call:	move.w	d0,-(sp)
	jsr	enter_driver(pc)
	lea	14(sp),sp
	rts
enter_driver:
	move.w	sr,-(sp)
	bra	bios_trap

; driver FUNCTION,DEVICE occupies 8 bytes.
driver	macro
	moveq	#\1,d0
	moveq	#\2,d1
	bra.w	call_bios
	endm
character_drivers	macro
	rept	8
	driver	\1,REPTN
	endr
	endm

; In the order of the vectors from xconstat, and then of those from hdv_bpb, without hdv_boot.
drivers:
	character_drivers 1
	character_drivers 2
	character_drivers 8
	character_drivers 3
	driver	7,-1
	driver	4,-1
	driver	9,-1

; ---------------------------------------------------------------------------------------------------------------------
; Interrupts

; Raises the interrupt mask of the interrupted code to 3, so that it is not interrupted on every line.
horizontal_blank:
	move.w	d0,-(sp)
	move.w	2(sp),d0
	andi.w	#$0700,d0
	bne.s	.done
	ori.w	#$0300,2(sp)
.done:	move.w	(sp)+,d0
	rte

vertical_blank:
	addq.l	#1,frclock.w
	subq.w	#1,vblsem.w
	bmi.s	.done
	movem.l	d0-d7/a0-a6,-(sp)
	addq.l	#1,vbclock.w

	move.l	colorptr.w,d0
	beq.s	.screen
	movea.l	d0,a0
	movem.l	(a0),d0-d7
	movem.l	d0-d7,palette.w
	clr.l	colorptr.w

.screen:
	move.l	screenpt.w,d0
	beq.s	.queue
	move.l	d0,v_bas_ad.w
	move.b	screenpt+1.w,video_base_high.w
	move.b	screenpt+2.w,video_base_middle.w

.queue:	move.w	nvbls.w,d7
	movea.l	vblqueue.w,a0
	bra.s	.next
.slot:	move.l	(a0)+,d0
	beq.s	.next
	movea.l	d0,a1
	movem.l	d7/a0,-(sp)
	jsr	(a1)
	movem.l	(sp)+,d7/a0
.next:	dbf	d7,.slot

	moveq	#80,d0			; the time in which EmuTOS updates the cursor and the drives
.delay:	dbf	d0,.delay
	movem.l	(sp)+,d0-d7/a0-a6
.done:	addq.w	#1,vblsem.w
	rte

; Runs at 200 Hz. Every fourth call is the 50 Hz system tick.
timer_c:
	addq.l	#1,hz_200.w
	rol.w	tick_divider.w
	bpl.s	end_of_timer_c
	movem.l	d0-d7/a0-a6,-(sp)
play_sound:
	illegal
	move.w	timr_ms.w,-(sp)
	movea.l	etv_timer.w,a0
	jsr	(a0)
	addq.l	#2,sp
	movem.l	(sp)+,d0-d7/a0-a6
end_of_timer_c:
	move.b	#$DF,mfp_in_service_b.w
	rte

; The keyboard and MIDI ACIAs share one interrupt line, which stays low until both have been serviced.
acia:	movem.l	d0-d3/a0-a3,-(sp)
.loop:	movea.l	midisys.w,a0
	jsr	(a0)
	movea.l	ikbdsys.w,a0
	jsr	(a0)
	btst	#4,mfp_pins.w
	beq.s	.loop
	movem.l	(sp)+,d0-d3/a0-a3
	move.b	#$BF,mfp_in_service_b.w
	rte

handle_keyboard:
	tst.b	keyboard_acia.w
	bpl.s	return_from_routine
	move.b	keyboard_acia+2.w,d0
; Continues with the next instruction only if a packet is complete; a0 is then the packet and a1 its handler.
process_keyboard_byte:
	illegal
	move.l	a0,-(sp)
	jsr	(a1)
	addq.l	#4,sp
return_from_routine:
	rts

; Applies the packet at a0 to the Line-A variables.
handle_mouse:
	illegal
	rts

; Padding for the prefetch after the last instruction.
	dc.l	0
end_of_code:

	include	"tables.i"
