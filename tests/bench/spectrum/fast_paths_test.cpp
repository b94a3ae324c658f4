#include <fmt/core.h>

#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

/// Compares long runs of `source` with runs of one instruction or iteration, which the public test vectors cover.
void check_against_stepped_run(const std::string& source, Model model = Model::spectrum48) {
    const SpectrumFixture batched(source, SpectrumFixture::booted, {.model = model});
    const SpectrumFixture stepped(source, SpectrumFixture::booted, {.model = model});
    for (int round = 0; round < 16; ++round) {
        const Cycles end = batched->get_clock() + 9'001;
        REQUIRE(batched->run({.clock = end}) == bench::StopReason::clock);
        while (stepped->get_clock() < end) {
            if (stepped->run({.clock = stepped->get_clock() + 1}) != bench::StopReason::clock) FAIL("the run stopped");
        }
        REQUIRE(batched->get_clock() == stepped->get_clock());
        for (std::size_t i = 0; i < batched->get_registers().size(); ++i) {
            REQUIRE(batched->get_register(i) == stepped->get_register(i));
        }
    }
    CHECK((batched.dump_memory(0x4000, 0xC000) == stepped.dump_memory(0x4000, 0xC000)));
}

}  // namespace

TEST_CASE("LDIR and LDDR give the same results in one run as one iteration at a time") {
    const char* const copy =
        GENERATE("ld hl,0|ld de,$4000|ld bc,6912|copy: ldir", "ld hl,$5AFF|ld de,$5AFE|ld bc,5000|copy: lddr",
                 "ld hl,$FFF0|ld de,$FFF8|ld bc,300|copy: ldir", "ld hl,$C000|ld de,copy-300|ld bc,400|copy: ldir",
                 "ld hl,$C800|ld de,copy+3|ld bc,400|copy: lddr");
    CAPTURE(copy);
    check_against_stepped_run(fmt::format("di|{}|ds 4|bit 0,(hl)|stay: jp stay", copy));
}

TEST_CASE("SCF and CCF depend on the previous instruction in a long run") {
    const char* const instruction = GENERATE("scf", "ccf", "db $DD|scf");
    const char* const previous = GENERATE("cp c", "cp c|nop", "cp c|push af|pop af", "cp c|ld ix,0", "rlc c");
    CAPTURE(instruction, previous);
    check_against_stepped_run(
        fmt::format("di|again: ld a,r|ld c,a|xor a|{}|{}|push af|pop bc|add hl,bc|jr again", previous, instruction));
}

TEST_CASE("Code continues in the right bank after it pages itself out, and after the end of a bank") {
    // Bank 0 has `out (c),e : inc h` at $C000. Bank 1 has `inc l : out (c),d` from $C002, and bank 0 then `jp $C000`.
    check_against_stepped_run(
        "di|ld bc,$7FFD|ld de,$1011|out (c),e|ld hl,$ED2C|ld ($C002),hl|ld a,$51|ld ($C004),a|out (c),d|"
        "ld hl,$59ED|ld ($C000),hl|ld hl,$C300|ld ($C004),hl|ld a,$24|ld ($C002),a|ld hl,$C000|ld ($C006),hl|jp (hl)",
        Model::spectrum128);

    // Every bank is RAM and nearly all NOPs, so PC wraps around, within the instruction at the end of memory.
    const char* const last_bytes = GENERATE("0,0,0,$21", "0,$DD,$ED,$4B", "$DD,$ED,$4B,0", "0,0,$DD,$DD", "0,0,0,$CB");
    CAPTURE(last_bytes);
    check_against_stepped_run(
        fmt::format(
            "di|ld bc,$1FFD|ld a,1|out (c),a|ld hl,bytes|ld de,$FFFC|ld bc,6|ldir|jp $FF00|bytes: db {},$23,$13",
            last_bytes),
        Model::plus3);
}

TEST_CASE("A breakpoint at any address of a loop stops each iteration") {
    constexpr u32 loop_size = 400;
    const SpectrumFixture spectrum(fmt::format("di|again: ds {}|jp again", loop_size));
    const u32 start = spectrum.get_address("again");
    for (u32 address = start; address <= start + loop_size; ++address) {
        spectrum->set_breakpoint(address, true);
        REQUIRE(spectrum.run_frames(2) == bench::StopReason::breakpoint);
        const Cycles first_clock = spectrum->get_clock();
        REQUIRE(spectrum.run_frames(2) == bench::StopReason::breakpoint);
        REQUIRE(spectrum->get_pc() == address);
        REQUIRE(spectrum->get_clock() - first_clock == 4 * loop_size + 10);
        spectrum->set_breakpoint(address, false);
    }
}

}  // namespace wick::test
