Hl equ 5
High equ 9
Low equ 2
 ld a,(Hl)
 db High - Low
