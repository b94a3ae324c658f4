// Times routines that use the stack in unconventional ways. The cycle counts are from Zilog's and Motorola's tables.

#include "bench/session/run.hpp"
#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Calls `main` and times `name`.
bench::session::Timing measure_routine(const std::string& file, const std::string& source, std::string_view name,
                                       std::optional<Model> model = {}) {
    const TemporaryDirectory directory;
    const bench::session::LoadedProgram program =
        bench::session::load_program({.path = directory.write(file, source), .model = model});
    bench::session::Session session(program, {}, bench::session::StartMode::cold);
    const bench::session::RunResult result =
        bench::session::run_program(session, {.call = bench::session::parse_address(session, "main"),
                                              .timed_sections = {bench::session::parse_timed_section(session, name)}});
    REQUIRE(result.end_reason == bench::session::RunEndReason::returned);
    return result.timings.front();
}

struct TimingCase {
    std::string description;
    std::string source;
    i64 count;
    Cycles min;
    Cycles max;
};

void check_timings(const std::string& file, const std::string& start, const std::vector<TimingCase>& cases) {
    for (const TimingCase& timing_case : cases) {
        INFO(timing_case.description);
        const bench::session::Timing timing = measure_routine(file, start + timing_case.source + '\n', "it");
        CHECK(timing.count == timing_case.count);
        CHECK(timing.min == timing_case.min);
        CHECK(timing.max == timing_case.max);
        CHECK(timing.abandoned_count == 0);
    }
}

/// Enables IM 2 with a handler at $9191.
const std::string z80_interrupts = " ld a,$90\n ld i,a\n im 2\n ei\n";
const std::string z80_vectors = "\n org $9000\n ds 257,$91\n org $9191\n";

}  // namespace

TEST_CASE("Z80 routines are timed correctly for any use of the stack") {
    const std::string two_calls = "main: call it\n call it\n ret\n";
    check_timings(
        "p.asm", " org $8000\n",
        {{"SP as a data pointer, above the stack",
          two_calls + "it: ld (.sp+1),sp\n ld sp,$ff80\n pop hl\n pop hl\n push de\n.sp: ld sp,0\n ret", 2, 81, 81},
         {"a tail call out", two_calls + "it: jp other\n nop\nother: nop\n ret", 2, 24, 24},
         {"a tail call in", "main: call other\n ret\nother: jp it\nit: nop\n ret", 1, 14, 14},
         {"recursion", "main: ld b,3\n call it\n ret\nit: dec b\n call nz,it\n ret", 1, 86, 86},
         {"mutual recursion through the same call", "main: ld b,2\nvia: call it\n ret\nit: dec b\n call nz,via\n ret",
          1, 82, 82},
         {"a loop to the first instruction", "main: ld b,3\n call it\n ret\nit: djnz it\n ret", 1, 44, 44},
         {"self-modifying code", two_calls + "it: nop\n ld a,$c9\n ld (it),a\n ret", 2, 10, 34},
         {"a return by jump", two_calls + "it: pop hl\n nop\n jp (hl)", 2, 18, 18},
         {"a jump by return", two_calls + "it: ld hl,.on\n push hl\n ret\n.on: ret", 2, 41, 41},
         {"a return to the caller's caller", "main: call via\n ret\nvia: call it\n halt\nit: pop af\n ret", 1, 20, 20},
         {"data after the call",
          "main: call it\n db 1,0\n ret\nit: ex (sp),hl\n ld a,(hl)\n inc hl\n ex (sp),hl\n or a\n ret z\n jr it", 1,
          2 * 55 + 17 + 11, 2 * 55 + 17 + 11},
         {"interrupts are excluded",
          "main:" + z80_interrupts +
              " call it\n di\n ret\nit: ld bc,10000\n.wait: dec bc\n ld a,b\n or c\n jr nz,.wait\n ret" + z80_vectors +
              " push af\n pop af\n ei\n reti",
          1, 260'015, 260'015},
         {"an interrupt that calls the routine that it interrupted",
          "main:" + z80_interrupts + " ld bc,3000\n call it\n di\n ret\nit: dec bc\n ld a,b\n or c\n jr nz,it\n ret" +
              z80_vectors + " push af\n push bc\n ld bc,1\n call it\n pop bc\n pop af\n ei\n reti",
          2, 31, 78'005},
         {"an interrupt handler",
          "main:" + z80_interrupts + " nop\n halt\n di\n ret" + z80_vectors + "it: ds 3\n ei\n reti", 1, 30, 30}});
}

TEST_CASE("68000 routines are timed correctly for any use of the stack") {
    const std::string two_calls = "main: bsr it\n bsr it\n rts\n";
    const std::string vbl = "main: move.l #vbl,$70.w\n move.w #$2300,sr\n";
    check_timings(
        "p.s", "",
        {{"SP as a data pointer", two_calls + "it: move.l sp,a0\n lea $70000,sp\n move.l (sp)+,d0\n move.l a0,sp\n rts",
          2, 48, 48},
         {"a tail call", two_calls + "it: bra.w other\n nop\nother: rts", 2, 28, 28},
         {"recursion", "main: moveq #2,d0\n bsr it\n rts\nit: subq.w #1,d0\n beq.s .out\n bsr.s it\n.out: rts", 1, 80,
          80},
         {"the routine pops its arguments",
          "main: pea 1.w\n bsr it\n rts\nit: move.l (sp)+,a0\n addq.l #4,sp\n jmp (a0)", 1, 28, 28},
         {"interrupts are excluded",
          vbl + " bsr it\n rts\nit: move.w #39999,d0\n.wait: dbf d0,.wait\n rts\nvbl: nop\n rte", 1,
          8 + 39'999 * 12 + 16 + 16, 8 + 39'999 * 12 + 16 + 16},
         {"an interrupt handler",
          "main: move.l #it,$68.w\n stop #$2100\n move.w #$2700,sr\n rts\nit: ori.w #$700,(sp)\n rte", 1, 36, 36},
         {"a trap handler", "main: move.l #it,$80.w\n trap #0\n trap #0\n rts\nit: nop\n rte", 2, 24, 24}});
}

TEST_CASE("a routine in a paged bank is distinguished from another at the same address") {
    const std::string source =
        " device zxspectrum128\n org $8000\nmain: ld bc,$7ffd\n"
        " ld a,$14\n out (c),a\n call it\n ld a,$16\n out (c),a\n call other\n call other\n"
        " ld a,$10\n out (c),a\n ret\n"
        " slot 3\n page 4\n org $c000\nit: nop\n ret\n page 6\n org $c000\nother: ret\n";
    const bench::session::Timing timing = measure_routine("p.asm", source, "it");
    CHECK(timing.count == 1);
    CHECK(timing.max == 14);
    CHECK(measure_routine("p.asm", source, "other").count == 2);

    const TemporaryDirectory directory;
    directory.write("p.asm", source);
    check_output(directory.run("wick run p.asm --call it --peek other:1 --json"), 0, {"\"cycles\": 14", "\"c9\""});
}

TEST_CASE("a call that does not return is counted as abandoned and is not timed") {
    const bench::session::Timing timing = measure_routine(
        "p.asm",
        " org $8000\nmain: ld b,2\n call it\n halt\nagain: pop af\n call it\n ret\nit: dec b\n ret z\n jr again\n",
        "it");
    CHECK(timing.abandoned_count == 1);
    CHECK(timing.count == 1);
    CHECK(timing.max == 15);
}

TEST_CASE("the time of a section includes interrupts") {
    const bench::session::Timing timing =
        measure_routine("p.asm",
                        " org $8000\nmain: ld b,9\n djnz $\n" + z80_interrupts +
                            "from: ld bc,3000\n.wait: dec bc\n ld a,b\n or c\n jr nz,.wait\nto: di\n ret" +
                            z80_vectors + " ei\n reti\n",
                        "from..to");
    CHECK(timing.count == 1);
    CHECK(timing.max == 10 + 3000 * 26 - 5 + 19 + 4 + 14);
}
