; The variants, the sizes and the memory map of both flame programs.

    IFNDEF TAPS
        DEFINE TAPS 4                   ; the number of cells that are averaged: 4 or 2
    ENDIF
    IFNDEF WIND
        DEFINE WIND 0                   ; 1 leans the fire right, and -1 left
    ENDIF
        ASSERT TAPS == 4 || TAPS == 2
        ASSERT (WIND) >= -1 && (WIND) <= 1

COLUMNS         EQU 64
ROWS            EQU 16
CELLS           EQU COLUMNS*ROWS
BELOW           EQU COLUMNS-(WIND)      ; the offset from a cell to its input cell in the next row

SCREEN          EQU $4000
SCREEN_SIZE     EQU 6912
FLAME_PIXELS    EQU $5000               ; the bottom third
FLAME_COLOURS   EQU $5A00
BORDCR          EQU 23624               ; BASIC's border colour, times 8
ULA             EQU $FE

; These buffers are built at start-up and are not on the tape. The first three are aligned to 256 bytes.
font            EQU $9000               ; a page for each of a chunk's 4 lines, with a byte for each pair of cells
flame_buffer    EQU font+4*256          ; the cells, the seed row, and the zeros that the last cells read
vectors         EQU flame_buffer+5*256
saved_screen    EQU vectors+257
seed_row        EQU flame_buffer+CELLS

; Moves DE from the start of one row of chunks to the next, and sets carry only after the last row.
; A character cell holds two rows of chunks, 1,024 bytes apart.
        MACRO advance_chunk_row
        ld a,d
        xor 4
        ld d,a
        and 4
        jr nz,.done
        ld a,e
        add a,32
        ld e,a
.done:
        ENDM
