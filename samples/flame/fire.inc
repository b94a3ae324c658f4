; Code shared by both flame programs: the screen, the font, the seed row and the keyboard.

; Saves and clears BASIC's screen, and sets the attributes of the bottom third. Disables interrupts.
init_screen:
        di
        ld hl,SCREEN
        ld de,saved_screen
        ld bc,SCREEN_SIZE
        ldir
        ld hl,SCREEN
        ld bc,SCREEN_SIZE-1
        call clear_memory
        xor a
        out (ULA),a
        ld hl,FLAME_COLOURS
        ld de,colours
.row:   ld a,(de)
        inc de
        ld b,32
.cell:  ld (hl),a
        inc l
        djnz .cell
        jr nz,.row
        ret

restore_screen:
        ld hl,saved_screen
        ld de,SCREEN
        ld bc,SCREEN_SIZE
        ldir
        ld a,(BORDCR)
    DUP 3
        rrca
    EDUP
        and 7
        out (ULA),a
        ei
        ret

clear_memory:                           ; zeroes BC+1 bytes from HL
        ld (hl),0
        ld d,h
        ld e,l
        inc de
        ldir
        ret

; Zeroes the cells, resets the random number generator and builds the font.
init_fire:
        ld hl,flame_buffer
        ld bc,vectors-flame_buffer-1
        call clear_memory
        ld hl,RANDOM_SEED
        ld (random),hl

        ld hl,font
.byte:  ld a,l                          ; the left cell's pixels
    DUP 4
        rrca
    EDUP
        call get_chunk_line
        ld (hl),a
        ld a,l                          ; the right cell's pixels, shifted into the low nibble
        call get_chunk_line
        rld
        inc hl
        ld a,h
        cp HIGH font+4
        jr nz,.byte
        ret

; Returns in A the four pixels for the brightness in A's low nibble. H, a page of the font, selects the chunk's line.
get_chunk_line:
        and 15
        ld c,h
        rr c                            ; bit 1 of the page selects the pattern's byte
        rr c
        adc a,a
        ex de,hl
        ld hl,patterns
        ld c,a
        ld b,0
        add hl,bc
        ld a,(hl)
        ex de,hl
        bit 0,h                         ; bit 0 selects the nibble
        jr nz,.low
    DUP 4
        rrca
    EDUP
.low:   and 15
        ret
        ASSERT font % 1024 == 0

; Advances the random number generator in HL, whose period is 65,535: x ^= x << 7, x ^= x >> 9, x ^= x << 8.
        MACRO xorshift
        ld a,h
        rra
        ld a,l
        rra
        xor h
        ld h,a
        ld a,l
        rra
        ld a,h
        rra
        xor l
        ld l,a
        xor h
        ld h,a
        ENDM

        MACRO store_seed bits
        ld a,bits
        and 7
        or 8
        ld (de),a
        inc e
        ENDM

; Fills the seed row with random values from 8 to 15.
flame_seed:
        ld hl,(random)
        ld de,seed_row
        ld b,COLUMNS/2
.pair:  xorshift
        store_seed h
        store_seed l
        djnz .pair
        ld (random),hl
        ret

; Sets the zero flag if SPACE is pressed.
read_space_key:
        ld a,$7F
        in a,(ULA)
        and 1
        ret

RANDOM_SEED EQU $F1AE
random: dw RANDOM_SEED

; A 4 x 4 ordered dither, two lines to a byte: each brightness level sets one more pixel than the previous level.
patterns:
        db %0000'0000,%0000'0000        ; 0
        db %1000'0000,%0000'0000        ; 1
        db %1000'0000,%0010'0000        ; 2
        db %1010'0000,%0010'0000        ; 3
        db %1010'0000,%1010'0000        ; 4
        db %1010'0100,%1010'0000        ; 5
        db %1010'0100,%1010'0001        ; 6
        db %1010'0101,%1010'0001        ; 7
        db %1010'0101,%1010'0101        ; 8
        db %1110'0101,%1010'0101        ; 9
        db %1110'0101,%1011'0101        ; 10
        db %1111'0101,%1011'0101        ; 11
        db %1111'0101,%1111'0101        ; 12
        db %1111'1101,%1111'0101        ; 13
        db %1111'1101,%1111'0111        ; 14
        db %1111'1111,%1111'0111        ; 15

BLACK   EQU 0
RED     EQU 2
YELLOW  EQU 6
BRIGHT  EQU 64

        MACRO emit_attribute ink,paper,bright_bit
        db ink+8*paper+bright_bit
        ENDM

; One attribute for each row of characters, from the top of the fire to the bottom.
colours:
    DUP 3
        emit_attribute RED,BLACK,0
    EDUP
    DUP 3
        emit_attribute RED,BLACK,BRIGHT
    EDUP
        emit_attribute YELLOW,RED,0
        emit_attribute YELLOW,RED,BRIGHT
