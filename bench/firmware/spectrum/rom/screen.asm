; Clearing, scrolling and pixels.

        org $0D6B
CLS:    call CL_ALL
CLS_LOWER:
        jp clear_lower_screen
        org $0DAF
CL_ALL: jp clear_all
        org $0DFE
CL_SC_ALL:
        ld b,23
CL_SCROLL:
        jp scroll_lines
        org $0E44
CL_LINE:
        jp clear_lines

; Out: HL = the address of row 24 - B, or of row A; D = that row.
        org $0E9B
CL_ADDR:
        ld a,24
        sub b
CL_ADDR_ROW:
        ld d,a
        and 7
        rrca
        rrca
        rrca
        ld l,a
        ld a,d
        and %00011000
        add a,$40
        ld h,a
        ret

; In: C = x; B = y from the bottom of the upper screen, or A = the line from the top.
; Out: HL = the address, A = x modulo 8, B = the line from the top.
        org $22AA
PIXEL_ADD:
        ld a,175
PIXEL_ADD_TOP:
        sub b
        jp c,raise_out_of_range
PIXEL_ADD_LINE:
        ld b,a
PIXEL_ADD_B:
        rrca
        rrca
        rrca
        and %00011000
        or $40
        xor b
        and %11111000
        xor b
        ld h,a
        ld a,b
        add a,a
        add a,a
        ld l,a
        ld a,c
        rrca
        rrca
        rrca
        xor l
        and %00011111
        xor l
        ld l,a
        ld a,c
        and 7
        ret

; Pushes 1 on the calculator's stack if the pixel at x = C, y = B is set, and otherwise 0.
        org $22CE
POINT_BC:
        call PIXEL_ADD
        jp push_pixel

        org $22DF
PLOT_BC:
        call PLOT_SUB
        jp TEMPS

; Plots at x = C, y = B from the bottom of the upper screen, applying OVER and INVERSE.
PLOT_SUB:
        ld (COORDS),bc
        call PIXEL_ADD
        ld b,a
        inc b
        ld a,1
.shift: rrca
        djnz .shift
        ld c,a
        ld b,(iy+iy_p_flag)
        ld a,(hl)
        bit 0,b
        jr nz,.over
        or c
        xor c
.over:  bit 2,b
        jr nz,.store
        xor c
.store: ld (hl),a
        spend 4
        jp PO_ATTR

        org $24BA
DRAW_LINE:
        ld a,b
        or c
        jp nz,draw_from_last_point
        spend 8
        ret

        org $3100
push_pixel:
        inc a
        ld b,a
        ld a,(hl)
.shift: rla
        djnz .shift
        sbc a,a
        and 1
        jp STACK_A

; Clears the screen, selects the upper screen's channel and moves to its top left.
clear_all:
        res 0,(iy+iy_flags2)
        call reset_lower_channel
        ld a,-2
        call CHAN_OPEN
        ld de,PRINT_OUT
        call redirect_output
        ld hl,0
        ld (COORDS),hl
        ld (iy+SCR_CT-ERR_NR),1
        ld b,24
        call clear_lines
        jp set_position

; Clears the lower screen, shrinks it to two lines and selects its channel.
clear_lower_screen:
        res 5,(iy+iy_tv_flag)
        set 0,(iy+iy_tv_flag)
        call TEMPS
        ld b,(iy+iy_df_sz)
        call clear_lines
        ld hl,$5AC0
        ld a,(ATTR_P)
        dec b
        jr .test
.line:  ld c,32
.cell:  dec hl
        ld (hl),a
        dec c
        jr nz,.cell
.test:  djnz .line
        ld (iy+iy_df_sz),2

; Selects channel K, restores its routines and moves to the start of its last line.
reset_lower_channel:
        ld a,-3
        call CHAN_OPEN
        ld de,PRINT_OUT
        call redirect_output
        inc hl
        ld (hl),low KEY_INPUT
        inc hl
        ld (hl),high KEY_INPUT
        ld bc,23 << 8 | 33
        jp set_position

; Moves the bottom B lines up by one.
scroll_lines:
        ld a,24
        sub b
.row:   push af
        sub 1
        adc a,0                         ; The top row has no row above it.
        call CL_ADDR_ROW
        pop af
        push af
        push hl
        call CL_ADDR_ROW
        pop de
        ld b,0
        dup 7
        ld c,32
        ldir
        ld c,256-32
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        edup
        ld c,32
        ldir
        dec hl
        dec de
        get_attribute_address
        ex de,hl
        get_attribute_address
        ex de,hl
        ld c,32
        lddr
        pop af
        inc a
        cp 24
        jp c,.row
        spend 632
        ld b,1

; Clears the bottom B lines to the permanent colours of the part of the screen in use. Out: B unchanged, C = 33.
clear_lines:
        push bc
        ld a,24
        sub b
.row:   push af
        call CL_ADDR_ROW
        ld a,l
        ld b,0
        dec h
        dup 8
        inc h
        ld l,a
        ld d,h
        ld e,a
        inc e
        ld (hl),b
        ld c,31
        ldir
        edup
        get_attribute_address
        ld a,(ATTR_P)
        bit 0,(iy+iy_tv_flag)
        jr z,.colour
        ld a,(BORDCR)
.colour:
        ld (hl),a
        ld d,h
        ld e,l
        dec e
        ld c,31
        lddr
        pop af
        inc a
        cp 24
        jp c,.row
        spend 1320
        pop bc
        ld c,33
        ret

; Draws a line of C pixels horizontally and B vertically from the last point, in the directions E and D (each 1 or -1).
draw_from_last_point:
        ld h,c                          ; H = the major length, L = the minor length
        ld l,b
        push de
        ld a,h
        cp l
        jr c,.steep
        ld d,0                          ; DE = a step along the major axis
        jr .start
.steep: ld h,l
        ld l,a
        ld e,0
.start: ld b,h
        ld c,h
        srl c                           ; C = the error term
.step:  ld a,c
        add a,l
        jr c,.diagonal
        cp h
        jr nc,.diagonal
        ld c,a
        push de
        exx
        pop de
        jr .move
.diagonal:
        sub h
        ld c,a
        exx
        pop de
        push de
        spend 8
.move:  ld bc,(COORDS)
        ld a,b
        add a,d
        ld b,a
        ld a,c
        add a,e
        ld c,a
        rla                             ; x leaves the range 0 to 255 if the carry differs from the step's sign
        rrca
        xor e
        jp m,raise_out_of_range
        call PLOT_SUB
        exx
        djnz .step
        pop de
        ret
