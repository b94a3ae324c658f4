; The effect on a normal screen, except sprite_draw: the main loop, the path and the fade.

SCREEN_LINE     equ     160
SCREEN_SIZE     equ     200*SCREEN_LINE
LAST_T          equ     360

; Sets x and y to the point of the path for an angle in degrees. Rounding would leave stale pixels on the screen.
compute_point macro
x       set     trunc(sin(rad(3*(\1)))*cos(rad(4*(\1)))*90+90)
y       set     trunc(cos(rad(3*(\1)))*sin(rad(5*(\1)))*35+35)
        endm

; Points a0 at the image for the current angle, and a1 at its destination on the hidden screen.
locate_sprite macro
        move.w  angle,d0
        lsl.w   #2,d0
        lea     path,a0
        adda.w  d0,a0
        move.l  hidden_screen,a1
        adda.w  (a0)+,a1
        moveq   #0,d0
        move.w  (a0),d0
        lea     images,a0
        adda.l  d0,a0
        endm

        text

start:  bsr     init_hardware
        bsr     zoom_letters
        bsr     shift_images
        move.l  #screens+255,d0         ; the ST's screen address must be a multiple of 256
        clr.b   d0
        move.l  d0,hidden_screen
        add.l   #SCREEN_SIZE,d0
        move.l  d0,shown_screen
        bsr     swap_screens
        clr.b   RESOLUTION.w
        lea     colours,a0
        bsr     set_palette

main_loop:
        bsr     sprite_draw
        bsr     swap_screens
        addq.w  #1,angle
        cmp.w   #LAST_T,angle
        bls.s   .in_range
        move.w  #1,angle
.in_range:
        cmp.b   #SPACE_KEY,KEY_DATA.w
        bne.s   main_loop

        bsr     fade_out
        bra     restore_hardware

swap_screens:
        move.l  hidden_screen,d0
        move.l  shown_screen,hidden_screen
        move.l  d0,shown_screen
        bra     show_screen

; Decrements the red, green and blue of every colour every third frame, until the palette is black.
fade_out:
        moveq   #7-1,d2
.step:  lea     colours,a0
        moveq   #16-1,d1
.colour:
        move.w  (a0),d0
        add.w   #$777,d0                ; carries into bit 3 of each nonzero component
        and.w   #$888,d0
        lsr.w   #3,d0
        sub.w   d0,(a0)+
        dbra    d1,.colour
        lea     colours,a0
        bsr     set_palette
        rept    3
        bsr     wait_for_vbl
        endr
        dbra    d2,.step
        rts

        include "images.i"
        include "system.i"

        data

colours:
        dc.w    $000,$777
        dcb.w   14,$000

; For each angle: the sprite's offset in the screen, and the offset of its image in `images`.
path:
t       set     0
        rept    LAST_T+1
        compute_point t
        dc.w    y*SCREEN_LINE+x/16*8,(x&15)/2*IMAGE_SIZE
t       set     t+1
        endr

        bss

angle:          ds.w    1
hidden_screen:  ds.l    1
shown_screen:   ds.l    1
screens:        ds.b    2*SCREEN_SIZE+256
