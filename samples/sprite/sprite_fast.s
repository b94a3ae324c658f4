; Draws the same frames as sprite.s in under a third of the time, using facts that are known at assembly time:
; the letters are all in plane 0, the zoom repeats each of their lines 14 times, and the font's last line is blank.
;
;   wick asm sprite_fast.s -o SPRITE.PRG

        include "effect.i"

; max_rise is the largest upward move between two draws on the same screen. That many blank lines follow the letters.
max_rise set     0
t       set     0
        rept    LAST_T+1
        compute_point t
from_y  set     y
        compute_point (t+2)-(t+1)/LAST_T*LAST_T
        ifgt    from_y-y-max_rise
max_rise set     from_y-y
        endc
t       set     t+1
        endr

END_LINE equ     BOX_TOP+(GLYPH_LINES*BOX_HEIGHT+7)/8

; Calls the macro \1 for each 16-pixel word of a line, with the word's index and its data register.
for_each_word macro
        \1      0,d0
        \1      1,d1
        \1      2,d2
        \1      3,d3
        \1      4,d4
        \1      5,d5
        \1      6,d6
        \1      7,d7
        endm

clear_word macro
        moveq   #0,\2
        endm

load_word macro
        move.w  line*IMAGE_LINE+\1*8(a0),\2
        endm

store_word macro
        move.w  \2,line*SCREEN_LINE+\1*8(a1)
        endm

        text

; Draws the sprite on the hidden screen. Clobbers d0-d7, a0 and a1.
sprite_draw:
        locate_sprite
        for_each_word clear_word
line    set     0
font_row set     -1                     ; the line of the font that is in the registers
        rept    END_LINE+max_rise
        ifeq    line-END_LINE
        for_each_word clear_word
        endc
        ifne    (line>=BOX_TOP)&(line<END_LINE)
        ifne    (line-BOX_TOP)*8/BOX_HEIGHT-font_row
font_row set     font_row+1
        for_each_word load_word
        endc
        endc
        for_each_word store_word
line    set     line+1
        endr
        rts
