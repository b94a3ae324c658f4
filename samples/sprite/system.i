; Takes control of the hardware from TOS, and restores it on exit.

VBL_VECTOR      equ     $70
VIDEO_HIGH      equ     $ffff8201
VIDEO_MIDDLE    equ     $ffff8203
PALETTE         equ     $ffff8240
RESOLUTION      equ     $ffff8260
MFP_MASK_A      equ     $fffffa13
MFP_MASK_B      equ     $fffffa15
KEY_STATUS      equ     $fffffc00
KEY_DATA        equ     $fffffc02

SPACE_KEY       equ     $39
MOUSE_ON        equ     $08
MOUSE_OFF       equ     $12             ; mouse packets could be misread as scan codes
MONOCHROME      equ     2

PTERM0          equ     $00
CRAWCIN         equ     $07
CCONWS          equ     $09
SUPER           equ     $20
GETREZ          equ     $04

; Calls the GEMDOS function \1, and then pops \2 bytes of arguments.
call_gemdos macro
        move.w  #\1,-(sp)
        trap    #1
        addq.l  #2+\2,sp
        endm

        text

; Enters supervisor mode, saves the hardware state, and masks every interrupt except the vertical blank.
init_hardware:
        move.w  #GETREZ,-(sp)
        trap    #14
        addq.l  #2,sp
        cmp.w   #MONOCHROME,d0
        beq.s   .monochrome
        move.b  d0,old_resolution
        clr.l   -(sp)
        call_gemdos SUPER,4
        move.l  d0,old_stack
        movem.l PALETTE.w,d0-d7
        movem.l d0-d7,old_palette
        move.b  VIDEO_HIGH.w,old_screen+1
        move.b  VIDEO_MIDDLE.w,old_screen+2
        move.b  MFP_MASK_A.w,old_masks
        move.b  MFP_MASK_B.w,old_masks+1
        clr.b   MFP_MASK_A.w
        clr.b   MFP_MASK_B.w
        move.l  VBL_VECTOR.w,old_vbl
        move.l  #vbl_handler,VBL_VECTOR.w
        moveq   #MOUSE_OFF,d0
        bra.s   send_ikbd_command
.monochrome:
        pea     monitor_error
        call_gemdos CCONWS,4
        call_gemdos CRAWCIN,0
        bra     exit

send_ikbd_command:
        btst    #1,KEY_STATUS.w
        beq.s   send_ikbd_command
        move.b  d0,KEY_DATA.w
        rts

restore_hardware:
        move.l  old_screen,d0
        bsr.s   show_screen
        move.b  old_resolution,RESOLUTION.w
        lea     old_palette,a0
        bsr.s   set_palette
        moveq   #MOUSE_ON,d0
        bsr.s   send_ikbd_command
        move.l  old_vbl,VBL_VECTOR.w
        move.b  old_masks,MFP_MASK_A.w
        move.b  old_masks+1,MFP_MASK_B.w
        move.l  old_stack,-(sp)
        call_gemdos SUPER,4
exit:   move.w  #PTERM0,-(sp)
        trap    #1

; Loads the 16 colours at a0.
set_palette:
        lea     PALETTE.w,a1
        rept    8
        move.l  (a0)+,(a1)+
        endr
        rts

; Shows the screen at d0 from the next frame on, and waits for that frame.
show_screen:
        lsr.l   #8,d0
        move.b  d0,VIDEO_MIDDLE.w
        lsr.w   #8,d0
        move.b  d0,VIDEO_HIGH.w
wait_for_vbl:
        stop    #$2300
        rts

vbl_handler:
        rte

        data

monitor_error:
        dc.b    "This needs a colour monitor.",13,10,0
        even

        bss

old_stack:      ds.l    1
old_vbl:        ds.l    1
old_screen:     ds.l    1
old_palette:    ds.w    16
old_masks:      ds.b    2
old_resolution: ds.b    1
                even
