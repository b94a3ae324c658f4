; Streams and channels, and the routines that print through the current channel.

; Prints entry A of the table at DE, which starts with a byte to skip.
        org $0C0A
PO_MSG: push hl
        ld h,0
        ex (sp),hl
        jp print_table_entry

; The input routine of the channels that have no input.
        org $15C4
NO_INPUT:
        rst ERROR
        db report_invalid_device

; Waits for a character from the current channel.
        org $15D4
WAIT_KEY:
        jp wait_for_input

; Call the input or the output routine of the current channel. It runs with the alternate registers.
        org $15E6
INPUT_AD:
        jp call_input_routine
        org $15EF
OUT_CODE:
        ld e,'0'
        add a,e
PRINT_A_2:                              ; trap: appends A to the console
        exx
call_output_routine:
        push hl
        ld hl,(CURCHL)
call_channel:
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        call CALL_JUMP
CHANNEL_RETURN:
        pop hl
        exx
        ret

; Makes the channel of stream A the current one.
        org $1601
CHAN_OPEN:
        jp open_stream                  ; trap: initialises the system variables in a cold call

; Make the channel at offset DE - 1 or DE from CHANS, or the one at HL, the current one.
        org $1610
CHAN_OP_1:
        dec de
CHAN_OFFSET:
        ld hl,(CHANS)
        add hl,de
CHAN_FLAG:
        jp select_channel
        org $162C
CALL_JUMP:
        jp (hl)

; Prints BC characters from DE.
        org $203C
PR_STRING:
        ld a,c
        or b
        dec bc
        ret z
        ld a,(de)
        rst PRINT_A
        inc de
        jr PR_STRING

        org $1450
call_input_routine:
        exx
        push hl
        ld hl,(CURCHL)
        inc hl
        inc hl
        jp call_channel

wait_for_input:
        bit 5,(iy+iy_tv_flag)
        jr nz,.poll
        set 3,(iy+iy_tv_flag)
.poll:  call INPUT_AD
        ret c
        jr z,.poll
        rst ERROR
        db report_end_of_file

open_stream:
        add a,a
        add a,low (STRMS+6)
        ld l,a
        ld h,high STRMS
        ld a,(hl)
        ld e,a
        inc hl
        ld d,(hl)
        or d
        jr z,raise_invalid_stream
        ld hl,(CHANS)
        add hl,de
        dec hl
select_channel:
        ld (CURCHL),hl
        ld de,4
        add hl,de
        ld c,(hl)
        res 4,(iy+iy_flags2)
        use_stack 2
        ld a,c
        cp 'K'
        jr z,.lower
        spend 48
        cp 'S'
        jr z,.upper
        ld h,c                          ; Sinclair's routine changes H too.
        spend 84
        cp 'P'
        ret nz
        set 1,(iy+iy_flags)
        ret
.lower: set 0,(iy+iy_tv_flag)
        res 5,(iy+iy_flags)
        set 4,(iy+iy_flags2)
        jr .screen
.upper: res 0,(iy+iy_tv_flag)
.screen:
        res 1,(iy+iy_flags)
        spend 68
        jp TEMPS
raise_invalid_stream:
        rst ERROR
        db report_invalid_stream

; In: A = the keyword's token minus $A5.
print_keyword:
        ld de,keywords
        push af

; Prints entry A of the table at DE. From entry 32, a word gets a leading space. The high byte of the word on the stack
; is the keyword's number, or 0 for a message; from keyword 3, a word gets a trailing space.
print_table_entry:
        push af
        inc a
        ex de,hl
.skip:  bit 7,(hl)
        inc hl
        jr z,.skip
        dec a
        jr nz,.skip
        ex de,hl
        pop af
        spend 104
        cp 32
        jr c,.next
        ld a,(de)
        cp 'A'
        jr c,.next
        bit 0,(iy+iy_flags)
        ld a,' '
        call z,print_with_main_registers
.next:  ld a,(de)
        and $7F
        call print_with_main_registers
        ld a,(de)
        inc de
        rlca
        jr nc,.next
        pop de
        srl a
        cp '$'
        jr z,.after
        cp 'A'
        ret c
.after: ld a,d
        cp 3
        ret c
        ld a,' '

; Prints A from inside an output routine, whose caller's registers are the alternate ones. It preserves DE and HL.
print_with_main_registers:
        push de
        exx
        rst PRINT_A
        exx
        pop de
        ret

; Prints a space in the same way, but not to the console.
print_padding:
        push de
        ld a,' '
        call call_output_routine
        exx
        pop de
        ret
