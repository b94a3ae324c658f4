; Rewrites the screen and four banks for ever. It writes `flag` once, in its third minute, next to the busy `count`.
        org $8000
start:  ei
main:   ld hl,(count)
        inc hl
        ld (count),hl
        ld de,5000
        or a
        sbc hl,de
        jr nz,.draw
        ld a,1
        ld (flag),a
.draw:  call fill
        jr main
fill:   ld a,(count)
        and 5
        or $10
        ld bc,$7ffd
        out (c),a
        ld hl,$4000
        ld de,$c000
        ld c,8
.row:   ld b,0
.byte:  ld a,(hl)
        inc a
        ld (hl),a
        ld (de),a
        inc hl
        inc de
        djnz .byte
        dec c
        jr nz,.row
        ret
count:  dw 0
flag:   db 0
