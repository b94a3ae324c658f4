; A three-channel music player for the AY-3-8912 of the 128K Spectrum: bass on A, lead on B and drums on C.
; With -D SKIP_UNCHANGED=1 it writes only the registers that have changed.

        ifndef SKIP_UNCHANGED
SKIP_UNCHANGED equ 0
        endif
FRAMES_PER_ROW equ 9
REGISTER_COUNT equ 11

        macro row bass,lead,drum
        db bass,lead,drum
        endm

        org $8000
start:  ei
main_loop:
        halt
        call play_frame
        jr main_loop

; Advances the tune by one frame, and writes the AY's registers. Changes AF, BC, DE, HL and IX.
play_frame:
        ld hl,volumes
        call decay_volume               ; bass
        inc hl
        ld a,(frames_left)
        rra
        call c,decay_volume             ; lead, in every other frame
        inc hl
        call decay_volume               ; drum, three times as fast as the bass
        call decay_volume
        call decay_volume

        ld hl,frames_left
        dec (hl)
        call z,read_row

write_registers:
        ld hl,registers
        ld de,written_registers
        ld c,$FD
        xor a
.next:
        if SKIP_UNCHANGED
        ex af,af'
        ld a,(de)
        cp (hl)
        ld a,(hl)
        ld (de),a
        inc de
        jr nz,.write
        ex af,af'
        inc hl
        jr .step
.write: ex af,af'
        endif
        ld b,$FF
        out (c),a
        ld b,$C0                        ; OUTI decrements B first
        outi
.step:  inc a
        cp REGISTER_COUNT
        jr nz,.next
        ret

; Decrements the volume at HL, unless it is 0.
decay_volume:
        ld a,(hl)
        sub 1
        adc a,0
        ld (hl),a
        ret

; Starts the notes of the next row. In: HL = frames_left.
read_row:
        ld (hl),FRAMES_PER_ROW
        ld a,(is_muted)
        or a
        ret nz
        ld ix,(position)
        ld a,(ix+0)
        or a
        jr z,.lead
        call get_period
        ld (bass_period),hl
        ld a,15
        ld (volumes),a
.lead:  ld a,(ix+1)
        or a
        jr z,.drum
        call get_period
        ld (lead_period),hl
        ld a,14
        ld (volumes+1),a
.drum:  ld a,(ix+2)
        ld (noise_period),a
        ld a,13
        ld (volumes+2),a

        ld hl,(position)
        ld de,3-tune_end
        add hl,de
        ld de,tune_end
        ld a,h
        or l
        jr nz,.store
        ld de,tune
.store: add hl,de
        ld (position),hl
        ret

; In: A = a note. Out: HL = its tone period. Changes AF, B and DE.
get_period:
        ld b,0
.octave:
        inc b
        sub 12
        jr nc,.octave
        add a,12
        add a,a
        ld e,a
        ld d,0
        ld hl,periods
        add hl,de
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        add hl,hl
.halve: srl h
        rr l
        djnz .halve
        ret

; Octave 0: 1,773,450 Hz / 16 / the note's frequency.
periods:
        dw 6779,6398,6039,5700,5380,5078,4793,4524,4270,4031,3804,3591

registers:
bass_period:    dw 0
lead_period:    dw 0
                dw 0
noise_period:   db 0
                db %00011100            ; tone on A and B, noise on C
volumes:        db 0,0,0
written_registers:
                ds REGISTER_COUNT,$FF
position:       dw tune
frames_left:    db 1
is_muted:       db 0

        include "notes.inc"
