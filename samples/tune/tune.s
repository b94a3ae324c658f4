; A three-channel music player for the ST's YM2149: bass on A, lead on B and drums on C. Timer A switches the bass on
; and off at nearly its own frequency, which gives the sweeping pulse width of a "SID voice".

FRAMES_PER_ROW  equ 9
REGISTER_COUNT  equ 11
BASS_VOLUME     equ 8

PSG_SELECT      equ $FFFF8800
PSG_DATA        equ $FFFF8802
MFP_IERA        equ $FFFFFA07
MFP_IERB        equ $FFFFFA09
MFP_IMRA        equ $FFFFFA13
MFP_VR          equ $FFFFFA17
MFP_TACR        equ $FFFFFA19
MFP_TADR        equ $FFFFFA1F

row     macro
        dc.b \1,\2,\3
        endm

start:  pea     main(pc)
        move.w  #38,-(sp)               ; Supexec
        trap    #14

main:   move.w  #$2700,sr
        move.l  #vbl_handler,$70.w
        move.l  #timer_handler,$134.w
        clr.b   MFP_IERB.w
        move.b  #$20,MFP_IERA.w         ; Timer A alone
        move.b  #$20,MFP_IMRA.w
        bclr    #3,MFP_VR.w             ; automatic end of interrupt
        clr.b   MFP_TACR.w
        clr.b   MFP_TADR.w
        move.b  #5,MFP_TACR.w           ; 2,457,600 Hz / 64
main_loop:
        stop    #$2300
        bra.s   main_loop

vbl_handler:
        movem.l d0-d1/a0-a1,-(sp)
        bsr.s   play_frame
        movem.l (sp)+,d0-d1/a0-a1
        rte

timer_handler:
        move.b  #BASS_VOLUME,PSG_SELECT.w
        not.b   is_pulse_high
        beq.s   .low
        move.b  volumes(pc),PSG_DATA.w
        rte
.low:   move.b  #0,PSG_DATA.w
        rte

; Advances the tune by one frame, and writes the YM2149's registers. Changes D0, D1, A0 and A1.
play_frame:
        lea     volumes(pc),a0
        moveq   #1,d0
        bsr.s   decay_volume            ; bass
        and.b   frames_left(pc),d0
        bsr.s   decay_volume            ; lead, in every other frame
        moveq   #3,d0
        bsr.s   decay_volume            ; drum

        subq.b  #1,frames_left
        bne.s   .write
        bsr.s   read_row

.write: lea     registers(pc),a0
        moveq   #0,d0
.next:  move.w  d0,d1
        move.b  (a0)+,d1
        cmp.w   #BASS_VOLUME<<8,d0
        beq.s   .skip
        lea     PSG_SELECT.w,a1
        movep.w d1,0(a1)                ; one instruction, so the timer cannot change the selection
.skip:  add.w   #$100,d0
        cmp.w   #REGISTER_COUNT<<8,d0
        bne.s   .next
        rts

; Subtracts D0 from the volume at A0, down to 0, and increments A0.
decay_volume:
        sub.b   d0,(a0)+
        bcc.s   .done
        clr.b   -1(a0)
.done:  rts

; Starts the notes of the next row.
read_row:
        move.b  #FRAMES_PER_ROW,frames_left
        move.l  position(pc),a0
        lea     registers(pc),a1
        move.b  (a0)+,d0
        beq.s   .lead
        bsr.s   set_period
        mulu    #157,d1                 ; half a period, in the timer's units: 157 / 1024 of the tone period
        moveq   #10,d0
        lsr.l   d0,d1
        move.b  d1,MFP_TADR.w
        move.b  #15,volumes
.lead:  addq.l  #2,a1
        move.b  (a0)+,d0
        beq.s   .drum
        bsr.s   set_period
        move.b  #14,volumes+1
.drum:  move.b  (a0)+,noise_period
        move.b  #13,volumes+2
        cmp.l   #tune_end,a0
        bne.s   .store
        lea     tune(pc),a0
.store: move.l  a0,position
        rts

; Stores the tone period of the note in D0 at A1, low byte first. Out: D1 = the period. Changes D0.
set_period:
        and.l   #$FF,d0
        divu    #12,d0
        swap    d0
        add.w   d0,d0
        move.w  periods(pc,d0.w),d1
        swap    d0
        lsr.w   d0,d1
        move.w  d1,d0
        ror.w   #8,d0
        move.w  d0,(a1)
        rts

; Octave 0: 2,005,312 Hz / 16 / the note's frequency.
periods:
        dc.w    7665,7235,6829,6445,6084,5742,5420,5116,4829,4558,4302,4060

position:       dc.l tune
registers:      dc.w 0,0,0
noise_period:   dc.b 0
                dc.b %11011100          ; tone on A and B, noise on C; both I/O ports stay outputs
volumes:        dc.b 0,0,0
frames_left:    dc.b 1
is_pulse_high:  dc.b 0

        include "notes.inc"
