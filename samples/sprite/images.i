; Builds the pre-shifted images of the sprite.

IMAGE_LINE      equ     128/2           ; four planes, interleaved by word as on the screen
IMAGE_SIZE      equ     128*IMAGE_LINE
DRAWN_LINES     equ     127
SHIFTS          equ     8

BOX_LEFT        equ     12              ; the position of the letters in the image
BOX_TOP         equ     7
BOX_WIDTH       equ     89
BOX_HEIGHT      equ     113
LETTERS         equ     3
GLYPH_LINES     equ     7               ; of 8: the last is the gap between lines of text

        text

; Scales the letters into the box of the first image, by nearest-neighbour sampling.
zoom_letters:
        lea     images+BOX_TOP*IMAGE_LINE,a1
        moveq   #0,d7                   ; y in the box
.line:  move.l  d7,d0
        lsl.w   #3,d0
        divu    #BOX_HEIGHT,d0
        lsl.w   #2,d0
        lea     letters,a0
        move.l  (a0,d0.w),d5            ; a line of all the letters, from bit 31 down
        moveq   #0,d6                   ; x in the box
.pixel: move.w  d6,d0
        mulu    #8*LETTERS,d0
        divu    #BOX_WIDTH,d0
        not.w   d0
        btst    d0,d5
        beq.s   .next
        moveq   #BOX_LEFT,d0
        add.w   d6,d0
        moveq   #15,d1
        and.w   d0,d1
        sub.w   d1,d0
        lsr.w   #1,d0                   ; 16 pixels take 8 bytes
        move.w  #$8000,d2
        lsr.w   d1,d2
        or.w    d2,(a1,d0.w)
.next:  addq.w  #1,d6
        cmp.w   #BOX_WIDTH,d6
        blo.s   .pixel
        lea     IMAGE_LINE(a1),a1
        addq.w  #1,d7
        cmp.w   #BOX_HEIGHT,d7
        blo.s   .line
        rts

; Builds each remaining image by shifting the previous image 2 pixels to the right in all four planes.
shift_images:
        lea     images,a0
        lea     IMAGE_SIZE(a0),a1
        move.w  #(SHIFTS-1)*IMAGE_SIZE/2-1,d1
.word:  move.w  -8(a0),d0               ; the previous word of the same plane; at the start of a line it is blank
        swap    d0
        move.w  (a0)+,d0
        lsr.l   #2,d0
        move.w  d0,(a1)+
        dbra    d1,.word
        rts

        data

; Emits one line of the three letters "68K".
emit_glyphs macro
        dc.b    %\1,%\2,%\3,0
        endm

letters:
        emit_glyphs 01111100,01111100,11101110
        emit_glyphs 11101110,11101110,11101110
        emit_glyphs 11100000,11101110,11111100
        emit_glyphs 11111100,01111100,11111000
        emit_glyphs 11101110,11101110,11111100
        emit_glyphs 11101110,11101110,11101110
        emit_glyphs 01111100,01111100,11101110
        dcb.l   8-GLYPH_LINES,0

        bss

                ds.w    4               ; zeros that shift_images reads before the first image
images:         ds.b    SHIFTS*IMAGE_SIZE
