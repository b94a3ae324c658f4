// The programs that the debug adapter's tests share.
#pragma once

#include <string_view>

namespace wick::test {

/// Calls `update` for B from 5 down to 1, and then exits. The last call writes past `buffer`, to `score`.
constexpr std::string_view z80_counting_program = R"(        org $8000
        macro add_twice amount
        add a,amount
        adc a,amount
        endm
start:  di
        ld b,5
.next:  xor a
        add_twice 3
        call update
        djnz .next
        ld hl,source
        ld de,$a000
        ld bc,4
        ldir
        ei
        ret ; exit

update: ld hl,(cursor)
        ld (hl),b
        inc hl
        ld (cursor),hl
        ret ; from update

        org $9000
buffer: ds 4
score:  dw 1234
cursor: dw buffer
source: db 1,2,3,4
)";

/// The same for the 68000, with D1 for B.
constexpr std::string_view m68000_counting_program = R"(add_twice macro
        addq.w  #\1,d0
        add.w   #\1,d0
        endm
start:  moveq   #5,d1
.next:  moveq   #0,d0
        add_twice 3
        bsr.w   update
        subq.w  #1,d1
        bne.s   .next
        move.w  #7,-(sp)
        move.w  #$4c,-(sp)
        trap    #1

update: move.l  cursor,a0
        move.b  d1,(a0)+
        move.l  a0,cursor
        rts

        data
buffer: dcb.b   4,0
score:  dc.w    1234
cursor: dc.l    buffer
)";

/// Runs for ever, with an interrupt handler, a ROM call, a macro, a block copy, paging and sound.
constexpr std::string_view z80_interrupt_program = R"(        org $8000
        macro write_port port,value
        ld bc,port
        ld a,value
        out (c),a
        endm
start:  ld hl,$be00
        ld de,$be01
        ld bc,256
        ld (hl),$bd
        ldir
        ld a,$be
        ld i,a
        im 2
        ei
main:   halt
        inc e
        write_port $fffd,8
        write_port $bffd,e
        call copy
        jr main
copy:   push de
        ld a,e
        and 3
        or $10
        ld bc,$7ffd
        out (c),a
        ld ($c000),de
        ld hl,ticks
        ld de,$4000
        ld bc,20
        ldir
        pop de
        ret ; from copy
ticks:  dw 0

        org $bdbd
handler: push hl
        ld hl,ticks
        inc (hl)
        pop hl
        jp $38
)";

/// Runs for ever, with a VBL handler, Timer B, a TOS call and a macro.
constexpr std::string_view m68000_interrupt_program = R"(set_colour macro
        move.w  \1,$ffff8240.w
        addq.w  #1,\1
        endm
start:  clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1
        move.l  #handler,$70.w
        move.l  #timer,$120.w
        move.b  #70,$fffffa21.w
        move.b  #8,$fffffa1b.w
        bset    #0,$fffffa07.w
        bset    #0,$fffffa13.w
main:   stop    #$2300
        set_colour d3
        bsr     print
        moveq   #9,d4
.delay: dbra    d4,.delay
        bra     main
print:  move.w  #'x',-(sp)
        move.w  #2,-(sp)
        trap    #1 ; Cconout
        addq.l  #4,sp
        rts
handler: addq.w #1,ticks
        rte ; from the VBL
timer:  not.w   $ffff8242.w
        bclr    #0,$fffffa0f.w
        rte ; from the timer
ticks:  dc.w    0
)";

}  // namespace wick::test
