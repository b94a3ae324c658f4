; Draws a horizontal band that changes colour until a key is pressed.

LINE    equ     160                     ; bytes per screen line
TOP     equ     84
HEIGHT  equ     32

        section text

start:  move.w  #2,-(sp)                ; Physbase
        trap    #14
        addq.l  #2,sp
        move.l  d0,screen

.frame: move.w  #37,-(sp)               ; Vsync
        trap    #14
        addq.l  #2,sp
        bsr     draw
        move.w  #11,-(sp)               ; Cconis
        trap    #1
        addq.l  #2,sp
        tst.w   d0
        beq.s   .frame

        clr.w   -(sp)                   ; Pterm0
        trap    #1

; Fills the band with one of the 16 colours, and advances the colour every eighth call.
draw:   addq.w  #1,phase
        move.w  phase,d0
        lsr.w   #3,d0
        moveq   #4-1,d2
        lea     planes,a1
.plane: lsr.w   #1,d0                   ; each bit of the colour fills one bitplane
        subx.w  d1,d1
        move.w  d1,(a1)+
        dbra    d2,.plane

        movem.l planes,d0-d1
        movea.l screen,a0
        lea     TOP*LINE(a0),a0
        move.w  #HEIGHT*LINE/8-1,d2
.fill:  move.l  d0,(a0)+
        move.l  d1,(a0)+
        dbra    d2,.fill
        rts

        section bss

screen: ds.l    1
planes: ds.w    4
phase:  ds.w    1
