// Checkpoints and clones of a Spectrum.

#include <fmt/core.h>

#include <vector>

#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

/// Returns the observable state of a 128K as text: the clock, the console, the registers, the latches and the RAM.
std::string dump_state(const bench::Machine& machine) {
    std::string text =
        fmt::format("{} {} {:x} ", machine.get_clock(), machine.get_console_text(), machine.translate_address(0xC000));
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i)
        text += fmt::format("{:x} ", machine.get_register(i));
    std::vector<bench::Latch> latches;
    machine.read_latches(latches);
    for (const bench::Latch& latch : latches) text += fmt::format("{:x} ", latch.value);
    for (Bank bank = 0; bank < 8; ++bank) {
        for (u32 offset = 0; offset < 0x4000; ++offset)
            text += static_cast<char>(machine.peek_byte(to_linear_address(offset, bank)));
    }
    return text;
}

TEST_CASE("A checkpoint restores memory, paging, registers, time and the console") {
    const SpectrumFixture fixture(
        "ld a,'x'|rst 16|ld bc,$7FFD|ld a,$1B|out (c),a|ld hl,$C123|inc (hl)|ld a,($9000)|inc a|ld ($9000),a|ret",
        SpectrumFixture::booted, {.model = Model::spectrum128});
    const Bytes screen = fixture->encode_screen_file();
    const bench::Checkpoint checkpoint = fixture->save_checkpoint();
    for (int round = 0; round < 3; ++round) {
        CHECK(fixture.run_frames() == bench::StopReason::exited);
        CHECK(fixture->get_console_text() == "x");
        CHECK(fixture.dump_memory(0x9000, 1) == "01");
        CHECK(fixture.dump_memory(to_linear_address(0xC123, 3), 1) == "01");
        CHECK(fixture->get_screen_range().start == to_linear_address(0, 7));

        fixture->restore_checkpoint(checkpoint);
        CHECK(fixture->get_clock() == 0);
        CHECK(fixture->get_pc() == 0x8000);
        CHECK(fixture->translate_address(0xC123) == 0xC123);
        CHECK(fixture->get_console_text().empty());
        CHECK(fixture->encode_screen_file() == screen);
    }
}

TEST_CASE("A clone is independent of the original") {
    const SpectrumFixture fixture("ld hl,$9000|inc (hl)|ret");
    const auto clone = fixture->clone();
    CHECK(clone->run({.frame = 1}) == bench::StopReason::exited);
    CHECK(clone->peek_byte(0x9000) == 1);
    CHECK(fixture->peek_byte(0x9000) == 0);
}

TEST_CASE("Checkpoints can be restored in any order, also by a clone") {
    // In each frame, the program pages in another bank, writes to another page of it, sets the AY and prints.
    const SpectrumFixture fixture(
        "ld hl,$C000|loop: halt|inc h|ld a,h|and 7|or $10|ld bc,$7FFD|out (c),a|ld (hl),a|ld b,$BF|out (c),a|"
        "add a,'0'|rst 16|jr loop",
        SpectrumFixture::booted, {.model = Model::spectrum128});
    const auto clone = fixture->clone();
    std::vector<bench::Checkpoint> checkpoints;
    std::vector<std::string> expected_states;
    for (int i = 0; i < 5; ++i) {
        checkpoints.push_back(fixture->save_checkpoint());
        expected_states.push_back(dump_state(*fixture.machine));
        REQUIRE(fixture.run_frames(3) == bench::StopReason::frame);
    }
    for (bench::Machine* const machine : {fixture.machine.get(), clone.get()}) {
        for (const std::size_t index : {1, 3, 3, 0, 2, 0}) {
            CAPTURE(index);
            machine->restore_checkpoint(checkpoints[index]);
            CHECK((dump_state(*machine) == expected_states[index]));
            machine->run({.frame = machine->get_frame() + 3});
            CHECK((dump_state(*machine) == expected_states[index + 1]));
        }
    }
}

TEST_CASE("A checkpoint restores a crash, and remains valid after another program has been loaded") {
    const SpectrumFixture fixture("ld a,($9000)|and a|ret z|rst $30");
    const bench::Checkpoint initial = fixture->save_checkpoint();
    fixture->poke_byte(0x9000, 1);
    REQUIRE(fixture.run_frames() == bench::StopReason::crashed);
    const std::string crash_reason = fixture->get_crash_reason();
    const bench::Checkpoint crashed = fixture->save_checkpoint();

    fixture->load_cold(assemble_program("org $8000|di|halt"));
    fixture->restore_checkpoint(initial);
    CHECK(fixture->get_crash_reason().empty());
    CHECK(fixture.run_frames() == bench::StopReason::exited);

    fixture->restore_checkpoint(crashed);
    CHECK(fixture.run_frames() == bench::StopReason::crashed);
    CHECK(fixture->get_crash_reason() == crash_reason);
}

}  // namespace
}  // namespace wick::test
