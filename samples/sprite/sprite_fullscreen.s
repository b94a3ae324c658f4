; The sprite on a screen with all four borders open. The CPU must switch the video mode three times on every line, so
; the assembler's scheduler distributes the drawing over the gaps between the switches.
;
;   wick asm sprite_fullscreen.s -o SPRITE.PRG

COUNTER_LOW     equ     $ffff8209
SYNC_MODE       equ     $ffff820a
FIFTY_HERTZ     equ     2

FIRST_LINE      equ     35              ; line 34 is a normal line, on which the code synchronises with the beam
LINE_COUNT      equ     273             ; up to the vertical blanking
BOTTOM_LINE     equ     262
SYNC_LINE_SIZE  equ     160
SCREEN_LINE     equ     230
VISIBLE_GROUPS  equ     26              ; of 16 pixels
SCREEN_SIZE     equ     (SYNC_LINE_SIZE+LINE_COUNT*SCREEN_LINE+255)&-256

ANGLE_COUNT     equ     360
X_RADIUS        equ     143
Y_RADIUS        equ     72

; A screen buffer: its address, and the address of the sprite that it holds.
                rsreset
BUFFER_BASE     rs.l    1
BUFFER_SPRITE   rs.l    1

        text

start:  bsr     init_hardware
        move.b  SYNC_MODE.w,old_sync_mode
        bsr     zoom_letters
        bsr     shift_images
        move.l  #screens+255,d7         ; the ST's screen address must be a multiple of 256
        clr.b   d7
        lea     hidden_buffer,a2
        bsr     init_buffer
        add.l   #SCREEN_SIZE,d7
        lea     shown_buffer,a2
        bsr     init_buffer
        bsr     wait_for_vbl
        clr.b   RESOLUTION.w
        move.b  #FIFTY_HERTZ,SYNC_MODE.w
        lea     colours,a0
        bsr     set_palette
        bsr     wait_for_vbl

main_loop:
        move.l  shown_buffer+BUFFER_BASE,d0
        bsr     show_screen             ; returns just after the vertical blank
        jsr     run_frame
        movem.l hidden_buffer,d0-d3     ; exchanges the two buffers
        movem.l d0-d1,shown_buffer
        movem.l d2-d3,hidden_buffer
        addq.w  #1,angle
        cmp.w   #ANGLE_COUNT,angle
        blo.s   .in_range
        clr.w   angle
.in_range:
        cmp.b   #SPACE_KEY,KEY_DATA.w
        bne.s   main_loop

        bsr     wait_for_vbl
        move.b  old_sync_mode,SYNC_MODE.w
        bra     restore_hardware

; Points the buffer at a2 to the screen at d7, and fills planes 1 to 3 with tiles in diagonal bands of colour.
init_buffer:
        move.l  d7,a0
        lea     SYNC_LINE_SIZE(a0),a0
        move.l  d7,BUFFER_BASE(a2)
        move.l  a0,BUFFER_SPRITE(a2)
        moveq   #0,d2                   ; the line
.line:  move.l  a0,a1
        moveq   #0,d3                   ; the group
.group: move.w  d2,d0
        lsr.w   #4,d0
        add.w   d3,d0                   ; the low 3 bits select the colour
        addq.l  #2,a1
        rept    3
        lsr.w   #1,d0
        subx.w  d1,d1
        move.w  d1,(a1)+
        endr
        addq.w  #1,d3
        cmp.w   #VISIBLE_GROUPS,d3
        blo.s   .group
        lea     SCREEN_LINE(a0),a0
        addq.w  #1,d2
        cmp.w   #LINE_COUNT,d2
        blo.s   .line
        rts

        include "images.i"
        include "system.i"

        text

; Opens the borders for one frame, and meanwhile moves the sprite in the hidden buffer. Call it at the vertical blank.
run_frame:
        move.w  angle,d0
        lsl.w   #2,d0
        lea     path,a0
        adda.w  d0,a0
        moveq   #0,d0
        move.w  (a0)+,d0
        add.l   hidden_buffer+BUFFER_BASE,d0
        move.l  d0,a3                   ; the new position
        move.l  hidden_buffer+BUFFER_SPRITE,a4
        move.l  a3,hidden_buffer+BUFFER_SPRITE
        moveq   #0,d0
        move.w  (a0),d0
        lea     images,a2
        adda.l  d0,a2
        lea     SYNC_MODE.w,a0
        lea     RESOLUTION.w,a1
        moveq   #0,d0                   ; low resolution, and 60 Hz
        moveq   #2,d1                   ; high resolution, and 50 Hz

; 60 Hz across the end of line 33 opens the top border. The pulse is wide enough for the interrupt's jitter.
        move.w  #1414,d2
.wait:  dbra    d2,.wait
        move.b  d0,(a0)
        dcb.w   12,$4e71
        move.b  d1,(a0)

; Removes that jitter: the video counter advances by 1 byte in 2 cycles, and LSL takes 2 cycles for each bit.
        moveq   #16,d3
.poll:  move.b  COUNTER_LOW.w,d2
        beq.s   .poll
        sub.b   d2,d3
        lsl.w   d3,d2
        dcb.w   98,$4e71

; Each write takes effect 4 cycles after its instruction starts.
fullscreen_lines:
        schedule_start 512,LINE_COUNT,line
        schedule_at 0                   ; the left border
        move.b  d1,(a1)
        move.b  d0,(a1)
        schedule_at 372                 ; the right border
        move.b  d0,(a0)
        move.b  d1,(a0)
        schedule_at 440                 ; the stabiliser, which empties the shifter
        move.b  d1,(a1)
        nop
        move.b  d0,(a1)
        schedule_at 496                 ; the bottom border
        ifeq    FIRST_LINE+line-BOTTOM_LINE
        move.b  d0,(a0)
        move.b  d1,(a0)
        endc

        schedule_work
        rept    DRAWN_LINES,y           ; clears the previous sprite from plane 0
        rept    8,group
        move.w  d0,y*SCREEN_LINE+group*8(a4)
        endr
        endr
        rept    DRAWN_LINES,y           ; copies plane 0 of the image
        rept    8,group
        move.w  y*IMAGE_LINE+group*8(a2),y*SCREEN_LINE+group*8(a3)
        endr
        endr
        schedule_end
        rts

        data

; Plane 0 is the sprite, so each odd colour is a lighter form of the colour before it.
colours:
        dc.w    $001,$777,$102,$776,$203,$775,$303,$774,$413,$773,$313,$774,$113,$775,$012,$776

; For each angle: the sprite's offset in the screen, and the offset of its image in `images`.
path:   rept    ANGLE_COUNT,t
x       set     trunc(sin(rad(3*t))*cos(rad(4*t))*X_RADIUS+X_RADIUS)
y       set     trunc(cos(rad(3*t))*sin(rad(5*t))*Y_RADIUS+Y_RADIUS)
        dc.w    SYNC_LINE_SIZE+y*SCREEN_LINE+x/16*8,(x&15)/2*IMAGE_SIZE
        endr

        bss

hidden_buffer:  ds.l    2
shown_buffer:   ds.l    2
angle:          ds.w    1
old_sync_mode:  ds.w    1
screens:        ds.b    2*SCREEN_SIZE+256
