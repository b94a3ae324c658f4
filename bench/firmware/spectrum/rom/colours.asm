; The temporary and permanent colours, and the border.

; Copies the bits of A that `mask` selects to (HL).
        macro merge_bits mask
        xor (hl)
        and mask
        xor (hl)
        ld (hl),a
        endm

; Applies the temporary colours to the attribute of screen address HL.
        org $0BDB
PO_ATTR:
        get_attribute_address
        ld de,(ATTR_T)
        ld a,e
        xor (hl)
        and d
        xor e
        bit 6,(iy+iy_p_flag)            ; PAPER 9
        jr z,.ink
        and %11000111
        bit 2,a
        jr nz,.ink
        or %00111000
.ink:   bit 4,(iy+iy_p_flag)            ; INK 9
        jr z,.store
        and %11111000
        bit 5,a
        jr nz,.store
        or %00000111
.store: ld (hl),a
        ret

; Sets the temporary colours from the permanent ones, or from BORDCR in the lower screen.
        org $0D4D
TEMPS:  ld hl,(ATTR_P)
        ld a,(P_FLAG)
        rrca
        bit 0,(iy+iy_tv_flag)
        jp nz,select_border_colours
        ld (ATTR_T),hl
        ld hl,P_FLAG
        merge_bits %01010101
        spend 12
        ret

; Makes the temporary colours permanent.
        org $1CAD
SET_PERMANENT:
        ld hl,(ATTR_T)
        ld (ATTR_P),hl
        ld a,(P_FLAG)
        add a,a
        ld hl,P_FLAG
        merge_bits %10101010
        ret

; Selects the temporary colours for BASIC's PLOT, DRAW and CIRCLE, which change only the ink.
        org $1CC0
select_plot_colours:
        res 0,(iy+iy_tv_flag)
        call TEMPS
        res 6,(hl)
        dec hl
        ld a,%11111000
        or (hl)
        ld (hl),a
        ret

        org $2291
reject_border:
        jp raise_invalid_colour

; Sets the border, and gives the lower screen the same paper colour and a contrasting ink.
BORDER: call FIND_INT1
BORDER_A:
        cp 8
        jr nc,reject_border
BORDER_SET:
        out ($FE),a
        rlca
        rlca
        rlca
        bit 5,a
        jr nz,.light
        or 7
.light: ld (BORDCR),a
        ret

        org $2E00
select_border_colours:
        ld a,(BORDCR)
        ld l,a
        xor a
        ld h,a
        ld (ATTR_T),hl
        ld hl,P_FLAG
        merge_bits %01010101
        ret

; In: A = the control code, from 16 (INK) to 21 (OVER); C = its operand. 8 selects transparent; 9 selects contrast.
change_colour:
        sub 18
        jr c,.ink_or_paper
        sub 2
        jr c,.flash_or_bright
        ld b,%00000100
        jr z,.print_flag
        ld b,%00000001
.print_flag:
        ld a,c
        cp 2
        jp nc,raise_invalid_colour
        neg
        ld hl,P_FLAG
        spend 36
        jr .merge

.flash_or_bright:
        ld b,%01000000
        inc a
        jr z,.test
        ld b,%10000000
.test:  ld a,c
        cp 8
        jr z,.bit
        cp 2
        jp nc,raise_invalid_colour
.bit:   rrca
        sbc a,a
        ld hl,ATTR_T
        call .merge
        spend 36
        jr .mask

.ink_or_paper:
        inc a
        ld a,c
        ld b,%00000111
        ld de,%00010000 << 8 | %00100000 ; D = the contrast bit of P_FLAG, E = the other colour's brightest bit
        jr nz,.value
        ld b,%00111000
        ld de,%01000000 << 8 | %00000100
        add a,a
        add a,a
        add a,a
.value: ld hl,ATTR_T
        push af
        ld a,c
        cp 10
        jp nc,raise_invalid_colour
        pop af
        bit 3,c
        jr z,.store
        spend 8
        ld a,(hl)
        bit 0,c
        jr z,.store
        and e
        sub 1
        sbc a,a
.store: call .merge
        ld a,c
        add a,-9
        sbc a,a
        ld hl,P_FLAG
        merge_bits d
        spend 36
.mask:  ld a,c
        add a,-8
        sbc a,a
        ld hl,MASK_T
.merge: merge_bits b
        ret
