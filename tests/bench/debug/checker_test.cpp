#include "bench/debug/runtime_checker.hpp"

#include "bench/debug/diagnostic_ids.hpp"
#include "bench/debug/jump_history.hpp"
#include "bench/debug/write_observers.hpp"
#include "tests/bench/debug/observed_program.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::vector<Diagnostic> collect_diagnostics(Model model, std::string_view text) {
    ObservedProgram program(model, text);
    bench::debug::RuntimeChecker checker(program.get_source_map(), program.session.get_machine());
    program.run_frames(checker, 5);
    return checker.get_diagnostics();
}

}  // namespace

TEST_CASE("each fault is reported on its line, and not reported for the corrected program") {
    struct TestCase {
        Model model;
        std::string_view text;  ///< with {} for the line that changes
        const char* correct_line;
        const char* faulty_line;
        u32 line;
        DiagnosticId id;
        const char* message;  ///< the part that holds the values
    };
    const std::vector<TestCase> cases{
        {spectrum_model, "|ld ($C000),hl|{}|ret", "ld hl,($C000)", "ld hl,($C001)", 3, diag::uninitialized_read,
         "1 byte of uninitialized memory, $C002"},
        {spectrum_model, "|ld hl,{}|ld de,$D000|ld bc,16|ldir|ret", "$4000", "$C000", 5, diag::uninitialized_read,
         "16 bytes of uninitialized memory, $C000 to $C00F"},
        {spectrum_model, "|ld ({}),a|ret", "$4000", "$3FFF", 2, diag::rom_write, "$3FFF"},
        {spectrum_model, "|call callee|ret/callee: xor a|{}/table: db 1,2,3/two: ret", "ret", "inc a", 5,
         diag::executes_data, "data at $8006 (table)"},
        {spectrum_model, "|jp {}/table: db 60,60/done: ret", "done", "table", 2, diag::executes_data,
         "data at $8003 (table)"},
        {spectrum_model, "|xor a|{}", "ret", "inc a", 3, diag::executes_data, "uninitialized memory at $8002"},
        {spectrum_model, "|di|ld sp,top|ld b,{}/loop: push hl|djnz loop|jr $/last: ret|ret|ds 8/top:", "4", "5", 5,
         diag::stack_overwrites_code, "$800C"},
        {spectrum_model, "|ld hl,$C000|push hl|{}|ret", "pop hl", "nop", 5, diag::unbalanced_stack,
         "2 bytes pushed but not popped, so the instruction returns to $C000"},
        {spectrum_model, "|call callee|ret/callee: ld hl,0|push hl|{}|ret", "pop hl", "nop", 7, diag::unbalanced_stack,
         "2 bytes pushed but not popped, so the instruction returns to $0000"},
        {st_model, "|clr.w $80000|{}|clr.w -(sp)|trap #1", "movem.w $80000,d0", "movem.w $80000,d0-d1", 3,
         diag::uninitialized_read, "2 bytes of uninitialized memory, $080002 to $080003"},
        {st_model, "|clr.w $80000|{}|clr.w -(sp)|trap #1", "tst.w $80000", "tst.l $80000", 3, diag::uninitialized_read,
         "2 bytes of uninitialized memory, $080002"},
        {st_model, "|bsr.s callee|clr.w -(sp)|trap #1/callee: moveq #0,d0|{}/table: dc.w $7001/two: rts", "rts", "nop",
         6, diag::executes_data, "(table)"},
        {st_model, "|move.l d0,-(sp)|{}|clr.w -(sp)|trap #1", "addq.l #4,sp", "nop", 5, diag::unbalanced_stack,
         "4 bytes pushed"},
        {st_model, "|lea top,sp|{}|bra.s */last: rts|rts|ds.l 2/top:", "movem.l d0-d1,-(sp)", "movem.l d0-d2,-(sp)", 3,
         diag::stack_overwrites_code, "(last"},
    };
    for (const TestCase& entry : cases) {
        CAPTURE(entry.text);
        CHECK_THAT(render_diagnostics(
                       collect_diagnostics(entry.model, fmt::format(fmt::runtime(entry.text), entry.correct_line))),
                   Catch::Matchers::Equals(""));
        const std::vector<Diagnostic> matches =
            collect_diagnostics(entry.model, fmt::format(fmt::runtime(entry.text), entry.faulty_line));
        CAPTURE(render_diagnostics(matches));
        REQUIRE(matches.size() == 1);
        CHECK(matches[0].location.line == entry.line);
        CHECK(matches[0].id.name == entry.id.name);
        CHECK(contains(matches[0].message, entry.message));
    }
}

TEST_CASE("common demo programming idioms cause no false positives") {
    const std::vector<std::pair<Model, const char*>> idioms{
        {spectrum_model, "|di|ld (restore+1),sp|ld sp,$5800|ld b,100/fill: push hl|djnz fill/restore: ld sp,0|ei|ret"},
        {spectrum_model, "|di|ld (restore+1),sp|ld sp,words|pop hl|pop de/restore: ld sp,0|ei|ret/words: dw 1,2"},
        {spectrum_model, "|di|ld (restore+1),sp|ld sp,patch+3|push hl/restore: ld sp,0/patch: ld de,0|ei|ret"},
        {spectrum_model,
         "|di|ld (restore+1),sp|ld sp,chain|ret/callee: ret/restore: ld sp,0|ei|ret/chain: dw callee,callee,restore"},
        {spectrum_model, "|ld a,$C9|ld ($C000),a|call $C000|ld (buffer),a|call buffer|ret/buffer: ds 4"},
        {spectrum_model, "|ld hl,target|push hl|ret/target: ret"},
        {spectrum_model, "|call print|db 'hi',0|ret/print: pop hl/.next: ld a,(hl)|inc hl|or a|jr nz,.next|jp (hl)"},
        {spectrum_model, "|db $3E/flag: xor a|ds 6|db $ED,$70|call sled+2|ret/sled: ds 8|ret"},
        {spectrum_model, "|ei|halt|halt|ld a,'!'|rst 16|ret"},
        {st_model, "|clr.l -(sp)|trap #1"},
        {st_model,
         "|lea $80000,a0|clr.l (a0)|st 4(a0)|move.w sr,6(a0)|move.l d0,8(a0)|movem.l 8(a0),d0|clr.w -(sp)|trap #1"},
        {st_model,
         "|bsr.s hide|dcb.w 5,$4E71|bsr.s quit/hide: dc.w $A00A|rts/quit: clr.w -(sp)|move.w #$4C,-(sp)|trap #1"},
        {st_model,
         "|lea top,sp|clr.l -(sp)|move.w #$20,-(sp)|trap #1|addq.l #6,sp|stop #$2300|move.l d0,-(sp)"
         "|move.w #$20,-(sp)|trap #1|addq.l #6,sp|clr.w -(sp)|trap #1|bss|ds.l 200/top:"},
        {st_model,
         "|bsr.s super|move.l d0,-(sp)|move.w #$20,-(sp)|trap #1|addq.l #6,sp|clr.w -(sp)|trap #1"
         "/super: clr.l -(sp)|move.w #$20,-(sp)|trap #1|addq.l #6,sp|rts"},
        {st_model,
         "|pea code(pc)|move.w #38,-(sp)|trap #14|addq.l #6,sp|clr.w -(sp)|trap #1/code: move.w "
         "$466.w,$ffff8240.w|rts"},
    };
    for (const auto& idiom : idioms) {
        CAPTURE(idiom.second);
        CHECK_THAT(render_diagnostics(collect_diagnostics(idiom.first, idiom.second)), Catch::Matchers::Equals(""));
    }
}

TEST_CASE("an included binary may be called, but fall-through into it is reported") {
    const TemporaryDirectory scratch;
    // The code overwrites its own NOP: xor a : ld ($8008),a : nop : ret
    scratch.write("player.bin", Bytes{0xAF, 0x32, 0x08, 0x80, 0x00, 0xC9});
    scratch.write("called.asm", " org $8000\n call player\n ret\nplayer: incbin \"player.bin\"\n");
    scratch.write("fall_through.asm", " org $8000\n call player\n nop\nplayer: incbin \"player.bin\"\n");
    CHECK(scratch.run("wick run called.asm --frames 1 --check").status == 0);
    const ProcessResult fall_through = scratch.run("wick run fall_through.asm --frames 1 --check");
    CHECK(fall_through.status == 1);
    CHECK(contains(fall_through.err, "fall_through.asm:3:2: error:"));
    CHECK(contains(fall_through.err, "[executes-data]"));
}

TEST_CASE("the published flame listing reads 64 uninitialized bytes") {
    const Path listing = get_shared_directory() / "articles/flame-listing.asm";
    if (!has_optional_file(listing)) return;
    const ProcessResult run = TemporaryDirectory().run("wick run --frames 30 --check " + quote_for_shell(listing));
    CHECK(run.status == 1);
    CHECK(contains(run.err, "flame-listing.asm:21:9: error:"));
    CHECK(contains(run.err, "64 bytes of uninitialized memory, $C401 to $C440"));
}

TEST_CASE("stack depth excludes the use of SP as a data pointer") {
    struct TestCase {
        Model model;
        const char* text;
        u32 bytes;
        u32 line;
    };
    const std::vector<TestCase> cases{
        {spectrum_model, "/start: push hl|call callee|pop hl|ret/callee: push de|pop de|ret", 6, 6},
        {spectrum_model,
         "/start: push hl|ld (restore+1),sp|ld sp,$5800|push hl|push hl|push hl/restore: ld sp,0|push de|pop de|pop "
         "hl|ret",
         4, 9},
        {spectrum_model, "/start: ld hl,-20|add hl,sp|ld sp,hl|ld hl,20|add hl,sp|ld sp,hl|ret", 20, 4},
        {spectrum_model, "/start: ld (restore+1),sp|ld sp,$C000|push hl|push hl|pop hl|pop hl/restore: ld sp,0|ret", 4,
         5},
        {st_model, "/start: link a6,#-1000|bsr.s callee|unlk a6|rts/callee: rts", 1008, 3},
        {st_model, "/start: move.l sp,a6|lea $80000,sp|movem.l d0-d7,-(sp)|move.l a6,sp|pea (a0)|addq.l #4,sp|rts", 4,
         6},
    };
    for (const TestCase& entry : cases) {
        CAPTURE(entry.text);
        ObservedProgram program(entry.model, entry.text, bench::session::StartMode::cold);
        bench::debug::StackTracker tracker;
        REQUIRE(program.call_routine(tracker, "start").end_reason == bench::session::RunEndReason::returned);
        CHECK(tracker.get_max_depth().bytes == entry.bytes);
        CHECK(program.get_line_number(tracker.get_max_depth().pc) == entry.line);
    }
}

TEST_CASE("the write range checker allows stack writes, but not a memory fill with PUSH") {
    const u32 size = GENERATE(4U, 3U);
    ObservedProgram program(
        spectrum_model,
        "/start: push hl|ex (sp),hl|ld (restore+1),sp|ld sp,$4004|push hl|push hl/restore: ld sp,0|pop hl|ret",
        bench::session::StartMode::cold);
    bench::debug::WriteRangeChecker range_checker;
    range_checker.set_allowed_ranges({{0x4004 - size, size}, {program.resolve_label("restore+1"), 2}});
    program.call_routine(range_checker, "start");
    const std::vector<bench::debug::StrayWrites> violations = range_checker.list_violations();
    const bench::debug::MemoryWrite violation =
        violations.empty() ? bench::debug::MemoryWrite{} : violations.front().first;
    CHECK(violation.linear_address == (size == 4 ? 0 : 0x4000));
    CHECK(program.get_line_number(violation.pc) == (size == 4 ? 0 : 7));
}

TEST_CASE("the last write to a byte is recorded with its instruction and frame") {
    ObservedProgram program(spectrum_model, "|ld ($4000),hl|ei|halt|halt|ld ($4001),a|jr $");
    bench::debug::LastWriteTracker writers;
    program.run_frames(writers, 4);
    const bench::debug::MemoryWrite first = writers.find_last_write(0x4000).value_or(bench::debug::MemoryWrite{});
    const bench::debug::MemoryWrite second = writers.find_last_write(0x4001).value_or(bench::debug::MemoryWrite{});
    CHECK(program.get_line_number(first.pc) == 2);
    CHECK(program.get_line_number(second.pc) == 6);
    CHECK(second.frame > first.frame);
    CHECK(!writers.find_last_write(0x4002));
}

TEST_CASE("the jump history merges the iterations of a loop into one entry") {
    ObservedProgram program(spectrum_model, "/start: ld b,5/loop: nop|djnz loop|jp target|ds 10/target: ret",
                            bench::session::StartMode::cold);
    bench::debug::JumpHistory history;
    program.call_routine(history, "start");
    REQUIRE(history.get_jumps().size() == 3);
    CHECK(history.get_jumps()[0].repeat_count == 4);
    CHECK(history.get_jumps()[1].to == program.resolve_label("target"));
}

TEST_CASE("a trace and watchpoints print the beam position and the source line") {
    const TemporaryDirectory scratch;
    scratch.write("t.asm", " org $8000\nmain: ld hl,counter\n inc (hl)\n ret\ncounter: db 7\n");
    const std::string trace = scratch.run("wick run t.asm --call main --at-cycle 220 --trace").out;
    CAPTURE(trace);
    CHECK(contains(trace, "0:000:220       10  8000    ld hl,$8005"));
    CHECK(contains(trace, "hl=8005"));
    CHECK(contains(trace, "0:001:006       11  8003    inc (hl)"));
    CHECK(contains(trace, "t.asm:4\n"));

    const std::string writes = scratch.run("wick run t.asm --call main --at-cycle 220 --watch-write counter").out;
    CHECK(contains(writes, "0:001:006  t.asm:3 writes $08 to $8005 (counter)\n"));
    CHECK(!contains(writes, "reads"));
    CHECK(contains(scratch.run("wick run t.asm --call main --watch-read counter").out,
                   "t.asm:3 reads $07 from $8005 (counter)\n"));
}
