// Checks that the Spectrum implements the contracts of the Machine interfaces and of Recording.

#include <algorithm>

#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr Cycles frame_48k = 69888;
const std::string im2_setup = "ld a,$FE|ld i,a|im 2|ld hl,handler|ld ($FEFF),hl|";

TEST_CASE("A cold call starts from the documented state") {
    const SpectrumFixture fixture("ld a,i|ret", SpectrumFixture::cold);
    CHECK(fixture->get_sp() == 0xFF00);
    CHECK(fixture.get_register("iff1") == 0);
    CHECK(fixture.get_register("im") == 1);
    CHECK(fixture.dump_memory(0x5C3A, 4) == "00000000");
    CHECK(fixture.call_routine("start") == 9 + 10);
    CHECK(fixture.get_register("a") == 0x3F);
    CHECK(fixture->get_firmware_cycles() == 0);
}

TEST_CASE("A cold call's stack does not overlap the program") {
    const SpectrumFixture fixture("push af|pop af|ret|org $A000|ds $6000,$AA", SpectrumFixture::cold);
    CHECK(fixture->get_sp() == 0xA000);
    fixture->seek_in_frame(14335);
    CHECK(fixture.call_routine("start") == 11 + 10 + 10);
    CHECK(fixture.dump_memory(0xFEFC, 4) == "aaaaaaaa");
}

TEST_CASE("A medium or ROM image that is incompatible with the model is rejected") {
    const auto get_boot_error = [](const linker::object::Medium& medium) {
        return get_error_id([&] { bench::session::make_machine({})->boot(medium); });
    };
    CHECK(get_boot_error(assemble_program("org 0|ret")) == "spectrum-rom-address");
    CHECK(get_boot_error(assemble_program("device zxspectrum128|org $8000|ret|page 3|org $C000|ret")) ==
          "spectrum-incompatible-medium");
    CHECK(get_boot_error(linker::object::Snapshot{.model = Model::plus3}) == "spectrum-incompatible-medium");
    CHECK(get_boot_error(linker::object::Floppy{}) == "spectrum-incompatible-medium");
    CHECK(get_error_id([] { bench::session::make_machine({.rom = Bytes(100)}); }) == "spectrum-rom-size");
}

TEST_CASE("A run stops at the first instruction boundary past its limit") {
    const SpectrumFixture fixture("di|loop: jr loop");
    CHECK(fixture->get_pc() == 0x8000);
    CHECK(fixture->run({.clock = 5}) == bench::StopReason::clock);
    CHECK(fixture->get_clock() == 4 + 12);
    CHECK(fixture->run({.frame = 3}) == bench::StopReason::frame);
    CHECK(fixture->get_clock() == 3 * frame_48k + 4);
    CHECK(fixture->get_frame_cycle() == 4);
}

TEST_CASE("An infinite chain of prefixes stops at the run's limit") {
    const SpectrumFixture fixture("nop", SpectrumFixture::cold, {.rom = Bytes(0x4000, 0xDD)});
    for (LinearAddress address = 0x4000; address <= 0xFFFF; ++address)
        fixture->poke_byte(address, address % 2 == 0 ? 0xDD : 0xFD);
    CHECK(fixture.run_frames(10) == bench::StopReason::frame);
}

TEST_CASE("An interrupt waits for the end of a chain of prefixes") {
    const SpectrumFixture fixture(im2_setup + "ei|nop|chain: db $DD,$FD,$DD,$FD|ld hl,$1234|after: nop|handler: nop",
                                  SpectrumFixture::cold);
    fixture->set_breakpoint(fixture.get_address("chain"), true);
    REQUIRE(fixture.run_frames() == bench::StopReason::breakpoint);
    fixture->seek_in_frame(frame_48k - 2);
    REQUIRE(fixture->run({.frame = 2, .stop_on_interrupt = true}) == bench::StopReason::interrupt);
    CHECK(fixture->get_last_interrupt().pc == fixture.get_address("after"));
    CHECK(fixture.get_register("iy") == 0x1234);
    CHECK(fixture.get_register("ix") == 0);
}

TEST_CASE("An interrupt directly after LD A,I clears the parity flag") {
    const auto [cycles_before, parity] = GENERATE(table<Cycles, u32>({{5, 0}, {11, 4}}));
    const SpectrumFixture fixture(im2_setup + "ei|nop|read: ld a,i|nop|handler: nop", SpectrumFixture::cold);
    fixture->set_breakpoint(fixture.get_address("read"), true);
    REQUIRE(fixture.run_frames() == bench::StopReason::breakpoint);
    fixture->seek_in_frame(frame_48k - cycles_before);
    REQUIRE(fixture->run({.frame = 2, .stop_on_interrupt = true}) == bench::StopReason::interrupt);
    CHECK((fixture.get_register("f") & 4) == parity);
}

TEST_CASE("A breakpoint stops once for each execution") {
    const SpectrumFixture fixture(im2_setup + "loop: halt|after: inc b|jr loop|handler: ei|ret");
    fixture->set_breakpoint(fixture.get_address("start"), true);
    CHECK(fixture.run_frames() == bench::StopReason::breakpoint);
    CHECK(fixture->get_clock() == 0);

    fixture->set_breakpoint(fixture.get_address("after"), true);
    for (i64 frame = 1; frame <= 3; ++frame) {
        CHECK(fixture->run({.frame = frame}) == bench::StopReason::frame);
        CHECK(fixture->get_pc() == fixture.get_address("loop"));
        CHECK(fixture.run_frames() == bench::StopReason::breakpoint);
        CHECK(fixture->get_frame() == frame);
        CHECK(fixture->get_last_interrupt().pc == fixture.get_address("after"));
    }
    fixture->set_breakpoint(fixture.get_address("after"), false);
    CHECK(fixture.run_frames(2) == bench::StopReason::frame);
}

TEST_CASE("Registers are set and read by name") {
    const SpectrumFixture fixture("exx|ex af,af'|ret", SpectrumFixture::cold);
    const std::span<const bench::RegisterInfo> registers = fixture->get_registers();
    for (std::size_t i = 0; i < registers.size(); ++i) {
        if (registers[i].bit_count == 16 && registers[i].name != "sp")
            fixture->set_register(i, 0x1020 + 0x101 * u32(i));
    }
    const u32 hl = fixture.get_register("hl"), af = fixture.get_register("af"), shadow_de = fixture.get_register("de'");
    fixture.call_routine("start");
    CHECK(fixture.get_register("hl'") == hl);
    CHECK(fixture.get_register("af'") == af);
    CHECK(fixture.get_register("d") * 256 + fixture.get_register("e") == shadow_de);
    CHECK(fixture.get_register("ixh") * 256 + fixture.get_register("ixl") == fixture.get_register("ix"));
}

TEST_CASE("A recording lists each step with its cycles, waits and accesses") {
    const SpectrumFixture fixture("call routine|ret|routine: ld a,($4000)|ld (5),a|ret", SpectrumFixture::cold);
    fixture->begin_call(0x8000);
    fixture->seek_in_frame(14335 - 17 - 10);
    bench::Recording recording(16, true);
    REQUIRE(fixture->run({}, &recording) == bench::StopReason::returned);

    std::string text;
    for (const bench::Step& step : std::span(recording.steps).first(recording.step_count)) {
        text += fmt::format("{:x} {:x} {} {} {}; ", step.pc, step.sp, step.cycles, step.wait_cycles, int(step.kind));
    }
    CHECK(text == "8000 fefc 17 0 1; 8004 fefc 19 6 0; 8007 fefc 13 0 0; 800a fefe 10 0 2; 8003 ff00 10 0 2; ");
    text.clear();
    for (const bench::MemoryAccess& access : recording.accesses) {
        text += fmt::format("{}{}{:x} ", access.step_index, access.kind == bench::AccessKind::read ? 'r' : 'w',
                            access.address);
    }
    CHECK(text == "0wfefd 0wfefc 1r4000 2w5 3rfefc 3rfefd 4rfefe 4rfeff ");
}

TEST_CASE("A recorded run equals an unrecorded run, and accounts for every cycle") {
    const std::size_t capacity = GENERATE(1, 7, 5000);
    const std::string source =
        "jp loop|org $6000|loop: ld hl,$4000|ld de,$4001|ld bc,900|ldir|ld a,r|ld ($4000),a|ld a,'*'|rst 16|halt|jr "
        "loop";
    const SpectrumFixture plain(source), recorded(source);
    plain.run_frames(5);

    bench::Recording recording(capacity, true);
    Cycles total = 0;
    std::size_t idle_steps = 0;
    for (bench::StopReason stop = bench::StopReason::recording_full; stop == bench::StopReason::recording_full;
         recording.step_count = 0) {
        stop = recorded->run({.frame = 5}, &recording);
        for (const bench::Step& step : std::span(recording.steps).first(recording.step_count)) {
            total += step.cycles;
            idle_steps += step.kind == bench::StepKind::idle ? 1 : 0;
        }
    }
    CHECK(total == plain->get_clock());
    CHECK(idle_steps == 5);
    CHECK(recorded->encode_screen_file() == plain->encode_screen_file());
    CHECK(recorded->get_firmware_cycles() == plain->get_firmware_cycles());
    CHECK(plain->get_firmware_cycles() > 0);
}

TEST_CASE("The keyboard and the joystick are read through their ports") {
    const SpectrumFixture fixture(
        "ld a,$7F|in a,($FE)|ld b,a|ld a,$FE|in a,($FE)|ld c,a|ld a,$F7|in a,($FE)|ld d,a|in a,($1F)|ret",
        SpectrumFixture::cold);
    fixture.set_key("m");
    fixture.set_key("left");
    fixture.set_key("joy-up");
    fixture.set_key("joy-fire");
    fixture.call_routine("start");
    CHECK(fixture.get_register("bc") == 0xBBBE);
    CHECK(fixture.get_register("d") == 0xAF);
    CHECK(fixture.get_register("a") == 0x18);
}

TEST_CASE("The AY's registers keep only their implemented bits") {
    const auto [model, read_back] = GENERATE(table<Model, u32>(
        {{Model::spectrum48, 0xFF}, {Model::spectrum128, 0x0A}, {Model::plus3, 0x0A}, {Model::pentagon, 0x0A}}));
    const SpectrumFixture fixture("ld bc,$FFFD|ld a,1|out (c),a|ld b,$BF|ld a,$5A|out (c),a|ld b,$FF|in a,(c)|ret",
                                  SpectrumFixture::cold, {.model = model});
    fixture.call_routine("start");
    CHECK(fixture.get_register("a") == read_back);
}

TEST_CASE("Paging can be locked, and the +3 can map RAM at every address") {
    const SpectrumFixture locked("ld bc,$7FFD|ld a,$33|out (c),a|ld a,$14|out (c),a|halt", SpectrumFixture::cold,
                                 {.model = Model::spectrum128});
    locked.run_frames(1);
    CHECK(locked->translate_address(0xC000) == to_linear_address(0, 3));

    const SpectrumFixture all_ram("ld bc,$1FFD|ld a,1|out (c),a|ld a,$C9|ld ($10),a|rst 16|ld ($4000),a|di|halt",
                                  SpectrumFixture::cold, {.model = Model::plus3});
    CHECK(all_ram.run_frames(1) == bench::StopReason::frame);
    CHECK(all_ram->get_console_text().empty());
    CHECK(all_ram->peek_byte(to_linear_address(0x10, 0)) == 0xC9);
    CHECK(all_ram->peek_byte(to_linear_address(0, 1)) == 0xC9);
}

}  // namespace
}  // namespace wick::test
