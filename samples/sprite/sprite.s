; A big pre-shifted sprite for the Atari ST, after Wheee the Fibble.
; This version copies all four planes, so the image may have 16 colours; sprite_fast.s handles only the letters.
;
;   wick asm sprite.s -o SPRITE.PRG

        include "effect.i"

        text

; Copies the sprite to the hidden screen, including its blank border. Clobbers every register.
sprite_draw:
        locate_sprite
        rept    DRAWN_LINES
; A line is 16 longs, and only 13 registers are free for MOVEM.
        move.l  (a0)+,(a1)+
        move.l  (a0)+,(a1)+
        move.l  (a0)+,(a1)+
        movem.l (a0)+,d0-d7/a2-a6
        movem.l d0-d7/a2-a6,(a1)
        lea     SCREEN_LINE-12(a1),a1
        endr
        rts
