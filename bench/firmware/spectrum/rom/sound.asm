; The speaker and the tape, which share port $FE with the border.

        macro get_border_colour
        ld a,(BORDCR)
        rra
        rra
        rra
        and 7
        endm

; Plays DE + 1 periods of a square wave. Each half period takes 4 * HL + 118 T-states.
        org $03B5
BEEPER: di
        ld a,l
        cpl
        and 7
        ld ix,play_half_period
        add a,ixl
        ld ixl,a
        ld a,l
        dup 3
        srl h
        rra
        edup
        ld l,a
        get_border_colour
        or %00001000
        spend 56
        jp play_half_period.toggle

        org $053F
SA_LD_RET:
        jp finish_loading

; In: A = the flag byte, carry set to load or clear to verify, IX = the address, DE = the length.
; LD_START expects A and the carry in AF', with NZ if the flag byte is to be checked, which it is unless D is $FF.
        org $0556
LD_BYTES:
        di
        ld hl,SA_LD_RET
        push hl
        ld h,d
        inc h
        ex af,af'
        jp LD_START
        org $0562                       ; Loaders enter at any of these to skip the border and interrupt setup.
LD_BYTES_0562:  nop
LD_BYTES_0563:  nop
LD_BYTES_0564:  nop
LD_BYTES_0565:  nop
LD_BYTES_0566:  nop
LD_BYTES_0567:  nop
LD_BYTES_0568:  nop
LD_BYTES_0569:  nop
LD_BYTES_056A:  nop
LD_BREAK:       nop
LD_START:       nop                     ; trap: loads a block and continues at LD_END
        org $05E2
LD_END: ret

; Edge timers for custom loaders, whose constants depend on the real ROM's timing. These two routines reproduce it:
; 358 T-states before the first sample, and 59 between samples.
LD_EDGE_2:
        call LD_EDGE_1
        ret nc

; Increments B until the EAR input differs from bit 5 of C, then inverts C and shows it on the border.
; Out: carry clear if B wraps to 0 first, or if SPACE is down.
LD_EDGE_1:
        ld a,b
        ld b,24
        djnz $
        ld b,a
        or a
        spend_inline 32
.sample:
        inc b
        ret z
        ld a,$7F
        in a,($FE)
        rrca
        ret nc
        xor c
        and %00100000
        jr z,.sample
        ld a,$FF
        xor c
        ld c,a
        and %00000111
        or %00001000
        out ($FE),a
        scf
        ret

        org $0802
LD_BLOCK:
        call LD_BYTES
LD_BLOCK_END:
        ret c
        rst ERROR
        db report_tape_error

        org $0620
play_half_period:
        dup 7                           ; IX selects the number of NOPs that HL modulo 8 needs
        nop
        edup
        ld b,h
        ld c,l
.wait:  dec bc                          ; 32 T-states for each iteration
        nop
        nop
        bit 7,b
        jp z,.wait
        nop
        nop
.toggle:
        xor %00010000
        out ($FE),a
        bit 4,a
        jr nz,.second_half
        ld b,a
        ld a,d
        or e
        ld a,b
        jr z,.end
        dec de
        jp (ix)
.second_half:
        spend_inline 24
        jp (ix)
.end:   add hl,hl                       ; restores H
        add hl,hl
        add hl,hl
        inc l
        ei
        ret

finish_loading:
        push af
        get_border_colour
        out ($FE),a
        ld a,$7F
        in a,($FE)
        ei
        rrca
        jp nc,raise_break
        pop af
        ret
