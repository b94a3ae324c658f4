; Chunky flame for the ZX Spectrum 48K, after Steelzer of Triumph.
; This is the readable version; flame_fast.asm draws the same pictures faster.
;
;   wick asm flame.asm -o flame.tap [-D TAPS=2] [-D WIND=1 or -1]

        INCLUDE "settings.inc"

        ORG $8000

start:  call init_screen
        call init_fire
main_loop:
        call flame_update
        call flame_print
        call flame_seed
        call read_space_key
        jr nz,main_loop
        jp restore_screen

; Zeroes the brightness in A if it equals `neighbour`. This splits the fire into separate flames.
        MACRO zero_if_equal neighbour
        cp neighbour
        jr nz,.differs
        xor a
.differs:
        ENDM

; Sets each cell to the mean of itself and the cells below it, so that brightness moves up and decays.
flame_update:
        ld hl,flame_buffer
        ld ix,flame_buffer+BELOW
        ld bc,CELLS/256                 ; B counts 256 cells, C times
.cell:  ld a,(hl)
    IF TAPS == 4
        ld e,(ix-1)
        zero_if_equal e
        zero_if_equal (ix-2)
        add a,e
        add a,(ix+0)
        add a,(ix+1)
        srl a
    ELSE
        ld e,(ix+0)
        zero_if_equal e
        add a,e
    ENDIF
        srl a
        ld (hl),a
        inc hl
        inc ix
        djnz .cell
        dec c
        jr nz,.cell
        ret

; Draws each pair of cells as one byte on each of four pixel lines.
flame_print:
        ld bc,flame_buffer
        ld de,FLAME_PIXELS
.row:   push de
.pair:  ld a,(bc)                       ; L = 16 * left cell + right cell
        inc bc
    DUP 4
        add a,a
    EDUP
        ld l,a
        ld a,(bc)
        inc bc
        or l
        ld l,a
        ld h,HIGH font
        push de
    DUP 4                               ; the next line is at +256, in the font and on the screen
        ld a,(hl)
        ld (de),a
        inc h
        inc d
    EDUP
        pop de
        inc e
        ld a,c
        and COLUMNS-1
        jr nz,.pair
        pop de
        advance_chunk_row
        jr nc,.row
        ret

        INCLUDE "fire.inc"

        END start
