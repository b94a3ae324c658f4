#pragma once

#include <string_view>

namespace wick::test {

/// Counts the frames in which A is down and in which the joystick's fire button is, and shows both counts as pixels.
/// SPACE exits, and Q jumps to a ROM routine that does not exist. The source defines `INCREMENT` before it.
constexpr std::string_view spectrum_counter_source = R"(
        org $8000
start:  ei
main:   halt
        ld hl,counts
        ld a,$FD
        in a,($FE)
        rra
        jr c,.no_key
        ld a,(hl)
        add a,INCREMENT
        ld (hl),a
.no_key:
        inc hl
        in a,($1F)
        and $10
        jr z,.no_fire
        inc (hl)
.no_fire:
        ld hl,(counts)
        ld ($4000),hl
        ld a,$FB
        in a,($FE)
        rra
        call nc,$2000
        ld a,$7F
        in a,($FE)
        rra
        jr c,main
        ret
counts: db 0,0
        end start
)";

/// Stores each byte from the keyboard processor in `packets`, and shows it plus `INCREMENT` as pixels. The release of
/// Escape exits with code 3.
constexpr std::string_view st_logger_source = R"(
        clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1
        move.w  #2,-(sp)
        trap    #14
        move.l  d0,a1
        lea     packets,a0
        move.l  $118.w,d7
        move.l  #handler,$118.w
main:   stop    #$2300
        cmp.b   #$81,-1(a0)
        bne.s   main
        move.l  d7,$118.w
        move.w  #3,-(sp)
        move.w  #$4C,-(sp)
        trap    #1
handler:
        move.b  $FFFFFC02.w,d6
        move.b  d6,(a0)+
        add.b   #INCREMENT,d6
        move.b  d6,(a1)+
        bclr    #6,$FFFFFA11.w
        rte
        dc.w    0
packets: ds.b   256
)";

}  // namespace wick::test
