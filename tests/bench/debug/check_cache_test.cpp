// Compares RuntimeChecker with and without its cache, on random programs. Some of their statements run only in a late
// iteration of the main loop, when the cache is warm.
#include <fmt/core.h>

#include <random>
#include <set>

#include "bench/debug/runtime_checker.hpp"
#include "tests/bench/debug/observed_program.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

/// In each template, {0} is a unique label, and {1} is the statements of the late branch or the main loop.
struct ProgramTemplates {
    std::string_view program;
    std::string_view late_branch;  ///< {2} is the iteration
    std::vector<std::string_view> common_statements;
    std::vector<std::string_view> faulty_statements;
};

const ProgramTemplates z80_templates{
    "|ld ix,$C000|ld ($C000),hl|ld ($C002),hl/again:{1}|ld hl,count|inc (hl)|jp again"
    "/callee: push bc/patched: inc e|pop bc|ret/jumper: pop hl|jp (hl)/count: db 0/table: db 60,60,60,60|ret",
    "|ld a,(count)|cp {2}|jp nz,{0}{1}/{0}:",
    {"|call callee", "|call jumper", "|push de|pop de", "|push bc|pop de", "|ld a,(ix+1)", "|ld (ix+2),d", "|ld b,c",
     "|ld c,3", "|ld de,5", "|exx", "|ex af,af'", "|ex de,hl", "|ld a,e|or a", "|adc a,0", "|ei|halt",
     "|ld hl,{0}|push hl|ret/{0}:", "|ld hl,$C000|ld de,$C002|ld bc,2|ldir", "|ld a,7|ld ({0}+1),a/{0}: ld d,0",
     "|push hl|ld ($C000),sp|ld hl,($C000)|ld (hl),0|pop hl"},
    {"|inc ix|inc ix|inc ix", "|ld ix,$3000", "|call $028E", "|ld hl,{0}|push hl|jp $028E/{0}:", "|ld a,65|rst $10",
     "|ld a,$0C|ld (patched),a", "|ld a,$C5|ld (patched),a", "|ld a,$7A|ld (patched),a", "|ld sp,count", "|push hl",
     "|call table", "|ld sp,$F000", "|ld a,$40|ld i,a", "|di"}};

const ProgramTemplates m68k_templates{
    "|clr.l -(sp)|move.w #$20,-(sp)|trap #1|addq.l #6,sp|moveq #0,d7|lea $80000,a5|clr.l (a5)|clr.l 4(a5)"
    "|lea 256(a5),a4|moveq #19,d0/fill: move.l #$4E714E71,(a4)+|dbf d0,fill|move.w #$4E75,(a4)|lea 256(a5),a4"
    "|moveq #0,d1|moveq #0,d2|move.l a5,a0|move.l a5,a1|move.l a5,a2"
    "/again:{1}|addq.w #1,d7|bra again"
    "/callee: move.l d3,-(sp)/patched: addq.w #1,d4|move.l (sp)+,d3|rts/jumper: move.l (sp)+,a3|jmp (a3)"
    "/table: dc.w $5244,$5244|rts/reserve: rts",
    "|cmp.w #{2},d7|bne {0}{1}/{0}:",
    {"|bsr callee",
     "|bsr jumper",
     "|jsr (a4)",
     "|movem.l d0-d2,-(sp)|movem.l (sp)+,d0-d2",
     "|move.l 2(a5),d0",
     "|move.l d1,-(sp)|move.l (sp)+,d5",
     "|move.l d2,-(sp)|clr.w 2(sp)|move.l (sp)+,d2",
     "|movem.w (a5),d3-d6",
     "|move.l d3,4(a5)",
     "|move.b 7(a5),d3",
     "|move.w #1,d1",
     "|add.w d1,d3",
     "|move.l d2,d3",
     "|swap d1",
     "|exg d2,d6",
     "|move.l a2,d0",
     "|tst.w d2",
     "|move.w d0,$ffff8240.w",
     "|stop #$2300",
     "|pea {0}(pc)|rts/{0}:",
     "|lea {0}(pc),a3|move.w d7,2(a3)|nop|nop/{0}: move.w #0,d0"},
    {"|addq.l #2,a5", "|move.w #17,-(sp)|trap #14|addq.l #2,sp",
     "|move.w d2,-(sp)|move.w #11,-(sp)|trap #13|addq.l #4,sp", "|move.w #$5242,patched", "|move.w #$2F00,patched",
     "|lea table,sp", "|move.l a5,-(sp)", "|bsr table", "|lea $90000,sp",
     "|move.l a4,a3|moveq #17,d0/{0}: clr.l (a3)+|dbf d0,{0}"}};

struct SingleStepObserver final : bench::debug::Observer {
    DetailLevel get_detail_level() const override { return DetailLevel::single_steps; }
    void process_batch(const bench::debug::StepBatch& /*batch*/, const bench::Machine& /*machine*/) override {}
};

std::string generate_checked_program(const ProgramTemplates& templates, std::mt19937& random) {
    int label_count = 0;
    const auto expand = [&](std::string_view text, std::string_view body = "", u64 iteration = 0) {
        return fmt::format(fmt::runtime(text), fmt::format("label{}", label_count++), body, iteration);
    };
    std::string body;
    for (int i = 0; i < 10; ++i) {
        if (random() % 4 != 0) {
            body += expand(templates.common_statements[random() % templates.common_statements.size()]);
            continue;
        }
        const std::string statement =
            expand(templates.faulty_statements[random() % templates.faulty_statements.size()]);
        body += expand(templates.late_branch, statement, random() % 4);
    }
    return expand(templates.program, body);
}

}  // namespace

TEST_CASE("the checker has the same findings with and without its cache") {
    const Model model = GENERATE(spectrum_model, st_model);
    std::mt19937 random(1);
    std::set<std::string> messages;
    for (int index = 0; index < 200; ++index) {
        const std::string text = generate_checked_program(model == st_model ? m68k_templates : z80_templates, random);
        CAPTURE(text);
        const ObservedProgram program(model, text);
        const auto find_faults = [&](bool is_cached, bool is_stepped) {
            bench::session::Session session = program.session;
            bench::debug::RuntimeChecker checker(session.get_symbols(), session.get_machine());
            if (!is_cached) checker.disable_cache();
            SingleStepObserver stepper;
            bench::session::RunRequest request{.frames = is_stepped && model == st_model ? 1 : 5, .observers{&checker}};
            if (is_stepped) request.observers.push_back(&stepper);
            bench::session::run_program(session, request);
            for (const Diagnostic& finding : checker.get_diagnostics()) messages.insert(finding.message.substr(0, 20));
            return render_diagnostics(checker.get_diagnostics());
        };
        // Instructions are decoded from the memory at the end of a batch, and a merged access does not show the order
        // of its words. Single steps remove both effects, which matter if the stack overwrites the main loop.
        const bool is_stepped = text.contains("lea table,sp") || text.contains("ld sp,count") || index % 8 == 0;
        REQUIRE(find_faults(/*is_cached=*/true, is_stepped) == find_faults(/*is_cached=*/false, is_stepped));
    }
    CHECK(messages.size() >= 5);
}

}  // namespace wick::test
