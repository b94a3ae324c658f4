; The output routine of the screen and the printer. A position is B = 24 - row and C = 33 - column, with HL its address.
; In the lower screen, rows count from its top, which is DF_SZ lines above the bottom.

; Loaders silence a channel by pointing it here, with POKE 23739,111.
        org $096F
RETURN_3:
        ret

        org $09F4
PRINT_OUT:
        jp print_code

; The operands of a control code are also sent to the channel, so these replace its output routine until they arrive.
        org $0A6D
PO_TV_2:
        ld (TVDATA+1),a
        ld de,PO_CONT
        spend 8
        jp redirect_output
        org $0A87
PO_CONT:
        jp read_last_operand

; Loaders tell the models apart with PEEK 2899. rom_image.cpp replaces this byte for the 128K models.
        org $0B53
model_signature:
        db 165

; Moves the print position to BC. Out: HL = its address.
        org $0DD9
CL_SET: jp set_position

        org $2600
print_code:
        call get_position
        cp ' '
        jr c,.control
.character:
        call print_character
        jp store_position
.control:
        cp 24
        jr nc,.unknown
        cp 6
        jr c,.unknown
        call get_position
        cp 16
        jr nc,.has_operands
        cp 13
        jp z,print_newline
        cp 6
        jp z,print_comma
        cp 8
        jp z,move_left
        cp 9
        jp z,move_right
.unknown:
        ld a,'?'
        jp .character
.has_operands:
        ld (TVDATA),a
        use_stack 2
        ld de,PO_CONT
        cp 22
        jr c,redirect_output
        ld de,PO_TV_2
redirect_output:
        ld hl,(CURCHL)
        ld (hl),e
        inc hl
        ld (hl),d
        ret

read_last_operand:
        ld de,PRINT_OUT
        call redirect_output
        ld de,(TVDATA)
        ld c,a
        ld a,e
        cp 22
        jp c,change_colour
        jr z,print_at
        ld a,d
        jr pad_to_column

print_comma:
        ld a,33+16
        sub c
        and 16
        spend 80
pad_to_column:
        call get_position
        add a,c
        dec a
        and 31
        ret z
        ld d,a
        set 0,(iy+iy_flags)
.space: call print_padding
        dec d
        jr nz,.space
        ret

; In: D = the row, C = the column.
print_at:
        ld b,d
        ld a,c
        cp 32
        jp nc,raise_out_of_range
        ld a,33
        sub c
        ld c,a
        bit 1,(iy+iy_flags)
        jp nz,set_position
        ld a,22
        sub d
        jp c,raise_out_of_range
        add a,2
        ld b,a
        bit 0,(iy+iy_tv_flag)
        jp nz,scroll_if_needed
        dec a
        cp (iy+iy_df_sz)
        jp nc,set_position
        jp raise_out_of_screen

print_newline:
        spend 28
        bit 1,(iy+iy_flags)
        jp nz,flush_printer
        ld c,33
        call scroll_if_needed
        dec b
        jp set_position

; As in Sinclair's ROM, the position moves back to the previous line from every row but row 1.
move_left:
        spend 12
        inc c
        ld a,c
        cp 34
        jp nz,set_position
        dec c
        bit 1,(iy+iy_flags)
        jp nz,set_position
        ld a,b
        cp 23
        jp z,set_position
        inc b
        ld c,2
        jp set_position

; As in Sinclair's ROM, this colours the next cell and does not move the position.
move_right:
        ld a,(P_FLAG)
        push af
        ld (iy+iy_p_flag),1
        ld a,' '
        call print_from_font
        pop af
        ld (P_FLAG),a
        ret

set_position:
        ld hl,printer_buffer
        bit 1,(iy+iy_flags)
        jr nz,.column
        ld a,24
        bit 0,(iy+iy_tv_flag)
        jr z,.row
        add a,a
        sub (iy+iy_df_sz)
.row:   sub b
        push bc
        call CL_ADDR_ROW
        pop bc
        spend 24
.column:
        ld a,33
        sub c
        ld e,a
        ld d,0
        add hl,de
store_position:
        bit 1,(iy+iy_flags)
        jr nz,.printer
        bit 0,(iy+iy_tv_flag)
        jr nz,.lower
        ld (DF_CC),hl
        ld (S_POSN),bc
        ret
.lower: ld (DFCCL),hl
        ld (SPOSNL),bc
        ld (ECHO_E),bc
        ret
.printer:
        ld (PR_CC),hl
        ld (iy+P_POSN-ERR_NR),c
        ret

get_position:
        bit 1,(iy+iy_flags)
        jr nz,.printer
        ld hl,(DF_CC)
        ld bc,(S_POSN)
        bit 0,(iy+iy_tv_flag)
        ret z
        ld hl,(DFCCL)
        ld bc,(SPOSNL)
        ret
.printer:
        ld hl,(PR_CC)
        ld c,(iy+P_POSN-ERR_NR)
        ret

; Discards the printer's line, as Sinclair's ROM does when no printer is attached.
flush_printer:
        ei
        ld hl,printer_buffer
        xor a
.clear: ld (hl),a
        inc l
        nop
        jr nz,.clear
        res 1,(iy+iy_flags2)
        spend 1388
        use_stack 6
        ld c,33
        jp set_position

; Scrolls if position BC is below its part of the screen, and moves there.
scroll_if_needed:
        bit 1,(iy+iy_flags)
        ret nz
        spend 40
        bit 0,(iy+iy_tv_flag)
        jp nz,grow_lower_screen
        ld a,(DF_SZ)
        cp b
        jp c,set_position
        jp nz,raise_out_of_screen
        dec (iy+SCR_CT-ERR_NR)
        call z,prompt_scroll
        call CL_SC_ALL
        ld b,(iy+iy_df_sz)
        inc b
        push bc
        call CL_ADDR
        get_attribute_address
        ld de,$5AE0                     ; The new line of the upper screen exchanges colours with the bottom line.
        ld a,(de)
        ld c,(hl)
        ld b,32
.swap:  ld (hl),a
        ex de,hl
        ld (hl),c
        ex de,hl
        inc hl
        inc de
        djnz .swap
        pop bc
        ld c,33
        use_stack 10
        jp set_position

; Displays "scroll?" and waits for a key. SPACE, STOP and N raise the report BREAK.
prompt_scroll:
        ld a,24
        sub b
        ld (SCR_CT),a
        ld hl,(ATTR_T)
        push hl
        ld a,(P_FLAG)
        push af
        ld a,-3
        call CHAN_OPEN
        ld de,.text
        xor a
        call PO_MSG
        set 5,(iy+iy_tv_flag)
        set 3,(iy+iy_flags)
        res 5,(iy+iy_flags)
        exx
        call WAIT_KEY
        exx
        cp ' '
        jp z,raise_break
        cp $E2
        jp z,raise_break
        and ~('a'-'A') & $FF
        cp 'N'
        jp z,raise_break
        ld a,-2
        call CHAN_OPEN
        jr restore_colours
.text:  db $80
        dc "scroll?"

; Pops P_FLAG and ATTR_T, and returns.
restore_colours:
        pop af
        ld (P_FLAG),a
        pop hl
        ld (ATTR_T),hl
        ret

grow_lower_screen:
        ld a,b
        cp 2
        jp c,raise_out_of_screen
        ld a,24
        sub b
        sub (iy+iy_df_sz)
        jp c,set_position
        push bc
        call add_lower_lines
        res 0,(iy+iy_tv_flag)
        ld bc,(S_POSN)
        call set_position
        set 0,(iy+iy_tv_flag)
        pop bc
        jp set_position

; Adds A + 1 lines to the lower screen. The upper screen scrolls too if its position would be covered.
add_lower_lines:
        ld hl,(ATTR_T)
        push hl
        ld c,a
        ld a,(P_FLAG)
        push af
        call TEMPS
        inc c
.line:  push bc
        ld b,(iy+iy_df_sz)
        inc (iy+iy_df_sz)
        ld hl,S_POSN+1
        ld a,b
        inc a
        cp (hl)
        jr c,.scroll
        inc (hl)
        ld b,24
.scroll:
        call CL_SCROLL
        pop bc
        dec c
        jr nz,.line
        jr restore_colours

; Prints character A at position BC and HL, and advances them.
print_character:
        cp $80
        jr c,print_from_font
        cp $90
        jp c,print_block
        sub $A5
        jr c,.graphic
        call print_keyword
        jp get_position
.graphic:
        add a,$A5-$90
        ld de,(UDG)
        jr print_indexed_glyph

print_from_font:
        ld de,(CHARS)
print_indexed_glyph:
        push hl
        ld hl,FLAGS
        res 0,(hl)
        cp ' '
        jr nz,.not_space
        set 0,(hl)
.not_space:
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        add hl,de
        ex de,hl
        pop hl

; Prints the eight bytes at DE.
print_glyph:
        push de
        ld a,c
        dec a
        jr nz,.on_line
        dec b
        ld c,33
        bit 1,(iy+iy_flags)
        call nz,flush_printer
.on_line:
        ld a,c
        cp 33
        call z,scroll_if_needed
        pop de
        push bc
        push hl
        ld a,(P_FLAG)
        ld c,a
        rra
        sbc a,a
        ld b,a                          ; B = the mask of existing pixels to keep, for OVER
        ld a,c
        and %100
        add a,$FF
        sbc a,a
        ld c,a                          ; C = the XOR mask for INVERSE
        ex de,hl
        ex af,af'                       ; Sinclair's ROM changes AF'.
        bit 1,(iy+iy_flags)
        jr nz,.printer
.row:   ld a,(de)
        and b
        xor c
        xor (hl)
        ld (de),a
        inc hl
        inc d
        ld a,d
        and 7
        jr nz,.row
        ex de,hl
        dec h
        call PO_ATTR
        spend 152
.end:   pop hl
        pop bc
        inc hl
        dec c
        ret
.printer:
        set 1,(iy+iy_flags2)
.printer_row:
        ld a,(de)
        and b
        xor c
        xor (hl)
        ld (de),a
        inc hl
        ld a,e
        add a,32
        ld e,a
        jr nc,.printer_row
        spend 440
        jr .end

; Prints a block graphic. Bits 0 to 3 of A are the quadrants: top right, top left, bottom right, bottom left.
print_block:
        push hl
        push bc
        ld c,a
        ld hl,MEMBOT
        call .half
        call .half
        pop bc
        pop hl
        ld de,MEMBOT
        spend 252
        jp print_glyph
.half:  rrc c
        sbc a,a
        and $0F
        rrc c
        jr nc,.rows
        or $F0
.rows:  dup 4
        ld (hl),a
        inc l
        edup
        ret
