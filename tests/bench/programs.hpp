#pragma once

#include <algorithm>

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

// A small test program for each CPU; both have routines with the same names. The cycle counts in the comments are from
// Zilog's and Motorola's tables. For the ST they are rounded up to a multiple of 4, as its bus requires.
namespace wick::test {

struct TestProgram {
    std::string file;
    std::string text;

    /// Returns "file:line:" for the first line that contains `substring`.
    std::string find_location(std::string_view substring) const {
        const std::size_t position = text.find(substring);
        REQUIRE(position != std::string::npos);
        return fmt::format("{}:{}:", file, 1 + std::ranges::count(std::string_view(text).substr(0, position), '\n'));
    }

    TestProgram replace_text(std::string_view original, std::string_view replacement) const {
        const std::size_t position = text.find(original);
        REQUIRE(position != std::string::npos);
        return {file, std::string(text).replace(position, original.size(), replacement)};
    }

    /// Writes the source and `t.wick.toml`, which has one test with `keys`.
    void write_files(const TemporaryDirectory& directory, std::string_view keys) const {
        directory.write(file, text);
        directory.write("t.wick.toml", fmt::format("program = \"{}\"\n[[test]]\nname = \"it\"\n{}\n", file, keys));
    }
};

inline TestProgram make_z80_program() {
    return {"p.asm", R"(        org $8000
start:  di
        ld a,'o'
        rst 16
        ld a,'k'
        rst 16
main_loop:
        ei
        halt
lap:    call draw
        call tick
lap_end:
        ld a,$7f
        in a,($fe)
        rra
        jr c,main_loop
        ret

draw:   ld a,$f0        ; 7
        ld ($4122),a    ; 13: the pixels from x=16, y=9
        ret             ; 10

tick:   ld hl,laps      ; 10
        inc (hl)        ; 11
        ld a,(hl)       ; 7
        cp 5            ; 7
        ret nz          ; 11, or 5
        nop             ; 4, in the fifth iteration only
        ret             ; 10

multiply:
        ld l,0          ; 29 in all for these four
        ld d,l
        push bc
        ld b,8
.bit:   add hl,hl       ; 23 for a clear bit of h and 29 for a set one
        jr nc,.next
        add hl,de
.next:  djnz .bit       ; 99 in all
        pop bc          ; 20 for these two
        ret

double: sla a           ; 8
        ld (result),a   ; 13
        ret             ; 10
double_fast:
        add a,a         ; 4
        ld (result),a ; fast
        ret

laps:   db 0
result: db 0
spare:  db 0
)"};
}

inline TestProgram make_m68000_program() {
    return {"p.s", R"(        text
start:  pea     greeting(pc)
        move.w  #9,-(sp)
        trap    #1
        move.w  #2,(sp)
        trap    #14
        addq.l  #6,sp
        move.l  d0,a6
main_loop:
        move.w  #37,-(sp)
        trap    #14
        addq.l  #2,sp
lap:    bsr.w   draw                    ; 20
        bsr.w   tick                    ; 20
lap_end:
        move.w  #11,-(sp)
        trap    #1
        addq.l  #2,sp
        tst.w   d0
        beq.s   main_loop
        clr.w   -(sp)
        trap    #1

draw:   move.w  #$f000,9*160+8(a6)      ; 16: the pixels from x=16, y=9
        rts                             ; 16

tick:   lea     laps(pc),a0             ; 8
        addq.b  #1,(a0)                 ; 12
        cmpi.b  #5,(a0)                 ; 12
        bne.s   .done                   ; 12, or 8
        nop                             ; 4, in the fifth iteration only
        nop                             ; 4
.done:  rts                             ; 16

multiply:
        move.l  d2,-(sp)                ; 12
        moveq   #0,d2                   ; 4
        mulu    d1,d0                   ; 38, and 2 for each set bit of d1
        move.l  (sp)+,d2                ; 12
        rts                             ; 16

double: lsl.b   #1,d0                   ; 8
        move.b  d0,result               ; 16
        rts                             ; 16
double_fast:
        add.b   d0,d0                   ; 4
        move.b  d0,result ; fast
        rts

beam:   tst.b   $ffff8209.w             ; 12
        beq.s   .early                  ; 12, or 8
        nop                             ; 4, once the beam has fetched something
        nop                             ; 4
.early: rts                             ; 16

greeting:
        dc.b    "ok",0
laps:   dc.b    0
result: dc.b    0
spare:  dc.b    0
)"};
}

/// Checks the exit status, and that stdout or stderr contains each of `substrings`.
inline void check_output(const ProcessResult& result, int status, const std::vector<std::string>& substrings = {}) {
    const std::string output = result.out + result.err;
    INFO(output);
    CHECK(result.status == status);
    for (const std::string& substring : substrings) {
        INFO("expected substring: " << substring);
        CHECK(contains(output, substring));
    }
}

}  // namespace wick::test
