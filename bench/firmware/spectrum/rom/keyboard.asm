; The keyboard. A key's number is 39 - half-row - 8 * bit, which is its index in key_letters.
;
; KSTATE has two records of four bytes, so that one key can be pressed while another is being released: the key's
; letter or no_key, the frames until it counts as released, the frames until it repeats, and its character.

no_key          equ $FF
caps_shift      equ 39
symbol_shift    equ 24

; Counts down the release delay at HL if `record` is in use. Takes 29 T-states, 59 if in use, and 64 on release.
        macro age_key record
        ld a,(record)
        rla
        jr c,.end
        dec (hl)
        jr z,.release
        ret z                           ; never taken: 5 T-states
        jr .end
.release:
        ld l,low (record)
        ld (hl),no_key
.end:
        endm

; Adds the key at `bit_index` of half-row L to D and E. In: A = the mask of the later keys of the half-row.
        macro note_key bit_index
        ld h,a
        ld d,e
        if bit_index == 0
        ld e,l
        else
        ld a,l
        sub 8*bit_index
        ld e,a
        ld a,h
        endif
        and a
        jp z,KEY_SCAN.next
        inc d
        ret nz
        endm

        org $0205
key_letters:    db "BHY65TGV", "NJU74RFC", "MKI83EDX", 14, "LO92WSZ", " ", 13, "P01QA"

; Scans the keyboard. Out: E = the key or no_key, D = the shift key or no_key; NZ for an invalid key combination.
        org $028E
KEY_SCAN:
        ld de,no_key*257
        ld bc,$FEFE
        ld l,39
.half_row:
        in a,(c)
        cpl
        and $1F
        jp nz,note_keys
.next:  dec l
        rlc b
        jr c,.half_row
        spend_inline 16
        ld a,d
        inc a
        ret z
        jp order_keys

; Stores a new or repeating key in LAST_K and sets bit 5 of FLAGS. It is called once per frame.
        org $02BF
KEYBOARD:
        call KEY_SCAN
        ret nz
        ld hl,KSTATE+1
        age_key KSTATE
        ld l,low (KSTATE+5)
        age_key KSTATE+4
        spend_inline 38
        call K_TEST
        ret nc
        jp accept_key

; In: DE from KEY_SCAN. Out: B = the shift key; if another key is down, carry set and A = its letter.
        org $031E
K_TEST: ld a,e
        ld b,d
        ld d,0
        cp caps_shift
        ret nc
        cp symbol_shift
        jr nz,.letter
        bit 7,b
        ret nz
.letter:
        ld hl,key_letters
        add hl,de
        ld a,(hl)
        scf
        ret

; In: E = the key's letter, B = the shift key, C = MODE, D = FLAGS. Out: A = the character.
        org $0333
K_DECODE:
        ld a,e
        cp 'A'
        jr c,decode_digit
        dec c
        jr z,.extended
        jp m,decode_letter
        add a,$90-'A'                   ; a user-defined graphic
        ret
.extended:
        ld h,high extended_codes
        inc b
        jr z,.table
        ld h,high shifted_extended_codes
        spend 4
.table: spend 28
look_up_key:
        ld l,e
        ld d,(hl)
        ld a,d
        ret

decode_digit:
        cp '0'
        ret c
        dec c
        jp p,decode_mode_digit
        inc b
        ret z
        bit 5,b
        ld h,high extended_codes
        jr nz,.caps_shift
        ld h,high symbol_codes
        spend 12
        jp look_up_key
.caps_shift:
        spend 8
        jp look_up_key

; Waits for a key, or for BC frames unless BC is 0.
        org $1F3D
PAUSE_1:
        jp pause_frames

; Out: carry clear if CAPS SHIFT and SPACE are both down.
        org $1F54
BREAK_KEY:
        ld a,$7F
        in a,($FE)
        rrca
        ret c
        ld a,$FE
        in a,($FE)
        rrca
        ret

; The input routine of channel K. Out: if there is a new character, carry set and A = its code; otherwise Z.
        org $10A8
KEY_INPUT:
        bit 3,(iy+iy_tv_flag)
        call nz,skip_edit_line
KEY_INPUT_2:                            ; $10AF
        or a
        bit 5,(iy+iy_flags)
        ret z
        jp read_new_key
        org $110D
KEY_NEXT:
        ld a,(K_DATA)
        ld de,KEY_INPUT
        jp redirect_input

        org $2050
; Records the keys of half-row L, whose bit mask is A, in D and E. Returns NZ from KEY_SCAN at a third key.
note_keys:
        spend 8
        inc d
        ret nz
        rra
        jr nc,.skip_0
        spend 8
        note_key 0
        jp .bit_1
.skip_0:
        spend 16
.bit_1: rra
        jr nc,.skip_1
        note_key 1
        jp .bit_2
.skip_1:
        spend 4
.bit_2: rra
        jr nc,.skip_2
        note_key 2
        jp .bit_3
.skip_2:
        spend 12
.bit_3: rra
        jr nc,.skip_3
        note_key 3
        jp .bit_4
.skip_3:
        spend 16
.bit_4: rra
        spend 4
        note_key 4

; Moves the shift key, if either key is one, to D. In: A = D + 1.
order_keys:
        cp caps_shift+1
        ret z
        cp symbol_shift+1
        ret z
        ld a,e
        ld e,d
        ld d,a
        cp symbol_shift
        ret

; In: A = the letter of the key that is down, B = the shift key.
accept_key:
        ld hl,KSTATE
        cp (hl)
        jr z,.held
        spend 8
        ld l,low (KSTATE+4)
        cp (hl)
        jr z,.held
        bit 7,(hl)
        jr nz,.new
        ld l,low KSTATE
        bit 7,(hl)
        ret z
.new:   ld (hl),a
        ld e,a
        inc l
        ld (hl),5
        inc l
        ld a,(REPDEL)
        ld (hl),a
        ld d,(iy+iy_flags)
        ld c,(iy+MODE-ERR_NR)
        push hl
        call K_DECODE
        pop hl
        inc l
        ld (hl),a
        spend 16
.store: ld (LAST_K),a
        set 5,(iy+iy_flags)
        ret
.held:  spend 8
        inc l
        ld (hl),5
        inc l
        dec (hl)
        ret nz
        ld a,(REPPER)
        ld (hl),a
        inc l
        ld a,(hl)
        jr .store

; Decodes a letter in K, L or C mode.
decode_letter:
        ld hl,symbol_codes
        bit 0,b
        jr z,.symbol
        bit 3,d
        jr z,.keyword
        bit 3,(iy+iy_flags2)
        ret nz
        inc b
        ret nz
        or 'a'-'A'
        ret
.keyword:
        add a,$E6-'A'
        ret
.symbol:
        jp look_up_key

; Decodes a digit in E mode (Z), where it selects a colour, or in G mode.
decode_mode_digit:
        ld hl,shifted_extended_codes
        jr nz,.graphics
        bit 5,b
        jr z,.table
        spend 4
        sub '8'
        jr nc,.brightness
        add a,$18
        inc b
        ret z
        or 8
        ret
.brightness:
        or 2
        inc b
        ret z
        and 1
        ret
.graphics:
        ld h,high extended_codes
        cp '9'
        jr z,.table
        cp '0'
        jr z,.table
        and 7
        or $80
        inc b
        ret z
        xor $0F
        ret
.table: spend 4
        jp look_up_key

pause_frames:
        halt
        ld a,b
        or c
        jr z,.test
        dec bc
        ld a,b
        or c
        jr z,.end
.test:  bit 5,(iy+iy_flags)
        jr z,pause_frames
.end:   res 5,(iy+iy_flags)
        ret

; Sinclair's ROM displays the editor's line here. The built-in ROM has no editor.
skip_edit_line:
        res 3,(iy+iy_tv_flag)
        res 5,(iy+iy_tv_flag)
        ex af,af'
        dup 2
        exx
        ld bc,$1721
        ld de,0
        ld hl,$50E0
        edup
        use_stack 34
        spend 3500                      ; the time for an empty line
        ret

; Returns the character in LAST_K. A colour key gives a control code, and its operand at the next call.
read_new_key:
        res 5,(iy+iy_flags)
        ld a,(LAST_K)
        push af
        bit 5,(iy+iy_tv_flag)
        call nz,CLS_LOWER
        pop af
        spend 4
        cp ' '
        ccf
        ret c
        cp 16
        jr nc,.ink_or_paper
        cp 6
        jr c,.flash_or_bright
        jr z,.caps_lock
        cp 14
        ret c
        sub 13
        ld hl,MODE
        cp (hl)
        ld (hl),a
        jr nz,.changed
        ld (hl),0
.changed:
        set 3,(iy+iy_tv_flag)
        cp a
        ret
.caps_lock:
        ld hl,FLAGS2
        ld a,%1000
        xor (hl)
        ld (hl),a
        jr .changed
.flash_or_bright:
        ld c,0
        srl a
        rl c
        add a,18
        jr .control
.ink_or_paper:
        ld b,a
        and 7
        ld c,a
        ld a,16
        bit 3,b
        jr nz,.control
        inc a
.control:
        ld b,a
        ld (iy+K_DATA-ERR_NR),c
        ld de,KEY_NEXT
redirect_input:
        ld hl,(CHANS)
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        scf
        ret

        org $1CE0
; The interrupt's keyboard call on the 128K and the Pentagon. In 128 BASIC, Sinclair's ROM polls for a keypad in every
; second frame, which selects the AY's port register, and at times makes a long probe.
read_keyboard_128:
        push ix
        bit 4,(iy+iy_flags)
        jr z,.keyboard
        ld a,(FRAMES)
        rrca
        spend_inline 234
        jr c,.keyboard_late
        ld bc,$FFFD
        ld a,14
        out (c),a
        ld hl,keypad_timer
        dec (hl)
        use_stack 8
        spend_inline 44
        jr nz,.keyboard_late
        ld (hl),60
        use_stack 12
        spend 3781                      ; makes the handler's total 5,329
.keyboard_late:
        nop
.keyboard:
        call KEYBOARD
        pop ix
        ret

; The same call on the +3. In +3 BASIC, Amstrad's ROM pages in bank 7 for the disk motor's timer, and restores the
; paging from BANKM.
read_keyboard_plus3:
        push ix
        call KEYBOARD
        bit 4,(iy+iy_flags)
        jr z,.end
        ld bc,$7FFD
        ld a,(BANKM)
        out (c),a
        spend_inline 98
.end:   pop ix
        ret

; The interrupt routine of the 128K's editor ROM. Sinclair's pages in 48 BASIC for MASK_INT, and leaves the paging that
; BANKM specifies.
editor_interrupt:
        push af
        push bc
        ld bc,$7FFD
        ld a,(BANKM)
        out (c),a
        spend_inline 440
        call MASK_INT
        pop bc
        pop af
        ret

; The characters of the keys in each mode, indexed by the key's letter.
        org $3400+'0'
symbol_codes:
        db "_!@#$%&", 39, "()"
        org $3400+'A'
        db $E2, "*?", $CD, $C8, $CC, $CB, "^", $AC, "-+=.,", 59, 34, $C7, "<", $C3, ">", $C5, "/", $C9, $60, $C6, ":"
        org $3500+'0'
extended_codes:                         ; the digits have their codes with CAPS SHIFT
        db 12, 7, 6, 4, 5, 8, 10, 11, 9, 15
        org $3500+'A'
        db $E3, $C4, $E0, $E4, $B4, $BC, $BD, $BB, $AF, $B0, $B1, $C0, $A7
        db $A6, $BE, $AD, $B2, $BA, $E5, $A5, $C2, $E1, $B3, $B9, $C1, $B8
        org $3600+'0'
shifted_extended_codes:
        db $D0, $CE, $A8, $CA, $D3, $D4, $D1, $D2, $A9, $CF
        org $3600+'A'
        db "~", $DC, $DA, 92, $B7, "{}", $D8, $BF, $AE, $AA, $AB, $DD
        db $DE, $DF, $7F, $B5, $D6, "|", $D5, "]", $DB, $B6, $D9, "[", $D7
