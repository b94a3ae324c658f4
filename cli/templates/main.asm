; Scrolls coloured stripes down the screen until SPACE is pressed.

ATTRIBUTES      equ $5800
ROWS            equ 24
COLUMNS         equ 32

        org $8000

start:  ei
.frame: halt
        call draw
        ld a,$7f                ; select the keyboard half-row from B to SPACE
        in a,($fe)
        rra
        jr c,.frame
        ret

; Fills each row of attributes with one colour, shifted by one row on each call.
draw:   ld hl,phase
        dec (hl)
        ld c,(hl)
        ld hl,ATTRIBUTES
        ld d,ROWS
.row:   ld a,c
        and 7
        rlca                    ; the paper colour is in bits 3 to 5
        rlca
        rlca
        ld b,COLUMNS
.cell:  ld (hl),a
        inc hl
        djnz .cell
        inc c
        dec d
        jr nz,.row
        ret

phase:  db 0
