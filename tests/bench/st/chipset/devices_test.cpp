#include <type_traits>

#include "tests/bench/st/chipset/chipset_fixture.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

constexpr u32 key_status = 0xFFFC00;
constexpr u32 key_data = 0xFFFC02;

/// Exchanges bytes with the keyboard processor through the ACIA.
class KeyboardFixture {
public:
    KeyboardFixture() {
        fixture.write_bus(key_status, 0x03);
        fixture.write_bus(key_status, 0x96);
        fixture.write_bus(0xFFFA17, 0x40);
        fixture.write_bus(0xFFFA09, 0x40);
        fixture.write_bus(0xFFFA15, 0x40);
    }

    void send_bytes(std::string_view hex) {
        for (const u8 byte : from_hex(hex).value_or(Bytes())) {
            while ((fixture.read_byte(key_status) & 2) == 0) fixture.now += 200;
            has_unsupported_command =
                fixture.write_bus(key_data, byte).unsupported_feature != nullptr || has_unsupported_command;
        }
    }
    void set_key(std::string_view name, bool down) {
        const auto names = bench::st::chipset::Chipset::get_key_names();
        fixture.chipset.set_key(std::ranges::find(names, name) - names.begin(), down, fixture.now);
    }
    /// Returns, in hexadecimal, the bytes that are received by interrupt in the next 0.1 seconds.
    std::string receive_bytes() {
        Bytes bytes;
        for (const Cycles limit = fixture.now + 800'000; fixture.wait_for_interrupt(5, limit) != 0;) {
            CHECK(fixture.acknowledge_interrupt(6) == 0x46);
            bytes.push_back(static_cast<u8>(fixture.read_byte(key_data)));
        }
        return to_hex(bytes);
    }
    std::string set_key_and_receive(std::string_view name, bool down) {
        set_key(name, down);
        return receive_bytes();
    }
    std::string send_and_receive(std::string_view hex) {
        send_bytes(hex);
        return receive_bytes();
    }

    ChipsetFixture fixture;
    bool has_unsupported_command = false;
};

void start_dma_sound(ChipsetFixture& fixture, u32 bytes, u8 mode, u8 control) {
    fixture.write_bus(0xFF8903, 1);
    fixture.write_bus(0xFF890F, 1);
    fixture.write_bus(0xFF8911, static_cast<u8>(bytes >> 8));
    fixture.write_bus(0xFF8913, static_cast<u8>(bytes));
    fixture.write_bus(0xFF8921, mode);
    fixture.write_bus(0xFF8901, control);
}

}  // namespace

TEST_CASE("the chipset is small and trivially copyable") {
    STATIC_REQUIRE(std::is_trivially_copyable_v<bench::st::chipset::Chipset>);
    STATIC_REQUIRE(sizeof(bench::st::chipset::Chipset) <= 1280);
}

TEST_CASE("Timer C as TOS sets it runs at 200 Hz") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA17, 0x40);
    fixture.write_bus(0xFFFA23, 192);
    fixture.write_bus(0xFFFA09, 0x20);
    fixture.write_bus(0xFFFA15, 0x20);
    fixture.write_bus(0xFFFA1D, 0x50);
    int ticks = 0;
    for (; fixture.wait_for_interrupt(5, 5 * bench::st::chipset::cpu_frequency + 1000) != 0; ++ticks)
        REQUIRE(fixture.acknowledge_interrupt(6) == 0x45);
    CHECK(ticks == 1000);
}

TEST_CASE("an interrupt in service blocks its own channel and the lower ones") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA17, 0x48);
    for (const u32 address : {0xFFFA07, 0xFFFA09, 0xFFFA13, 0xFFFA15}) fixture.write_bus(address, 0x20);
    fixture.write_bus(0xFFFA19, 1);
    fixture.write_bus(0xFFFA1D, 0x10);
    fixture.run_until(10'000);
    REQUIRE(fixture.wait_for_interrupt(5, 20'000) == 6);
    CHECK(fixture.acknowledge_interrupt(6) == 0x4D);
    CHECK(fixture.wait_for_interrupt(5, 20'000) == 0);
    fixture.write_bus(0xFFFA07, 0);
    fixture.write_bus(0xFFFA0F, 0xDF);
    REQUIRE(fixture.wait_for_interrupt(5, 30'000) == 6);
    CHECK(fixture.acknowledge_interrupt(6) == 0x45);
}

// This test and the next three follow the MC68901's data sheet where Hatari does not.
TEST_CASE("a timer counts down to 1 and reloads, and keeps its count when it leaves delay mode, unless it stops on 1") {
    const auto control = GENERATE(u8{0}, u8{8});
    int reload_count = 0;
    for (Cycles wait = 0; wait < 400; ++wait) {
        ChipsetFixture fixture;
        fixture.write_bus(0xFFFA1F, 3);
        fixture.write_bus(0xFFFA19, 2);
        fixture.now += wait;
        ChipsetFixture stopped = fixture;
        const Cycles pulses = (wait + 8) * 2'457'600 / bench::st::chipset::cpu_frequency / 10;
        const Cycles later_pulses = (wait + 12) * 2'457'600 / bench::st::chipset::cpu_frequency / 10;
        const u16 count = fixture.read_byte(0xFFFA1F);
        CAPTURE(wait);
        REQUIRE((count == 3 - pulses % 3 || count == 3 - later_pulses % 3));
        stopped.write_bus(0xFFFA19, control);
        stopped.now += 1000;
        const u16 held_count = stopped.read_byte(0xFFFA1F);
        const bool is_reloaded = count == 1 && held_count == 3;
        REQUIRE((held_count == count || is_reloaded));
        reload_count += is_reloaded ? 1 : 0;
    }
    // The count is 1 for a third of the time.
    CHECK((control == 0 ? reload_count > 100 : reload_count == 0));
}

TEST_CASE("a reset stops the MFP's timers and leaves their data") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA07, 0x20);
    fixture.write_bus(0xFFFA1F, 100);
    fixture.write_bus(0xFFFA23, 192);
    fixture.write_bus(0xFFFA19, 7);
    fixture.now += 1000;
    fixture.chipset.reset(fixture.now, fixture);
    fixture.now += 10'000;
    CHECK(fixture.read_byte(0xFFFA07) == 0);
    CHECK(fixture.read_byte(0xFFFA19) == 0);
    CHECK(fixture.read_byte(0xFFFA1F) == 99);
    CHECK(fixture.read_byte(0xFFFA23) == 192);
}

TEST_CASE("the MFP's vector register has five bits") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA17, 0xFF);
    CHECK(fixture.read_byte(0xFFFA17) == 0xF8);
}

TEST_CASE("a pin that becomes an output reads back the value that was written while it was an input") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA01, 0x06);
    CHECK((fixture.read_byte(0xFFFA01) & 7) == 1);
    fixture.write_bus(0xFFFA05, 0x07);
    CHECK((fixture.read_byte(0xFFFA01) & 7) == 6);
}

TEST_CASE("keys send their scan codes") {
    KeyboardFixture keyboard;
    CHECK(keyboard.set_key_and_receive("space", true) == "39");
    CHECK(keyboard.set_key_and_receive("space", false) == "b9");
    for (const char* name : {"escape", "p", "return", "z", "f10", "up", "right", "help", "pad-enter"}) {
        keyboard.set_key(name, true);
    }
    CHECK(keyboard.receive_bytes() == "01191c2c44484d6272");
}

TEST_CASE("a byte that is not read in time is lost, and reported after the one before it") {
    KeyboardFixture keyboard;
    keyboard.set_key("a", true);
    keyboard.set_key("a", false);
    keyboard.fixture.run_until(100'000);
    CHECK(keyboard.fixture.read_byte(key_status) == 0x83);
    CHECK(keyboard.fixture.read_byte(key_data) == 0x1E);
    CHECK(keyboard.fixture.read_byte(key_status) == 0x22);
}

TEST_CASE("the joystick reports events, or replies to a query") {
    KeyboardFixture keyboard;
    CHECK(keyboard.set_key_and_receive("joy-left", true) == "ff04");
    CHECK(keyboard.set_key_and_receive("joy-fire", true) == "f90000");
    CHECK(keyboard.send_and_receive("14") == "ff84");
    CHECK(keyboard.set_key_and_receive("joy-fire", false) == "ff04");
    CHECK(keyboard.send_and_receive("15").empty());
    CHECK(keyboard.set_key_and_receive("joy-up", true).empty());
    CHECK(keyboard.send_and_receive("16") == "fd0005");
    CHECK(keyboard.send_and_receive("1704") == "000500050005");
}

TEST_CASE("the mouse reports its buttons in each of its modes") {
    KeyboardFixture keyboard;
    CHECK(keyboard.set_key_and_receive("mouse-left", true) == "fa0000");
    CHECK(keyboard.send_and_receive("09 0140 00c8  0e00 0010 0020").empty());
    CHECK(keyboard.send_and_receive("0d") == "f70400100020");
    CHECK(keyboard.send_and_receive("88") == "f609014000c80000");
    CHECK(keyboard.send_and_receive("0a0404").empty());
    CHECK(keyboard.set_key_and_receive("mouse-left", false) == "f4");
    CHECK(keyboard.send_and_receive("12").empty());
    CHECK(keyboard.set_key_and_receive("mouse-left", true).empty());
}

TEST_CASE("the keyboard pauses, resets and runs its clock") {
    KeyboardFixture keyboard;
    CHECK(keyboard.send_and_receive("13").empty());
    CHECK(keyboard.set_key_and_receive("a", true).empty());
    CHECK(keyboard.send_and_receive("11") == "1e");
    CHECK(keyboard.send_and_receive("8001") == "f1");
    keyboard.send_bytes("1b 88 02 28 23 59 59");
    keyboard.fixture.run_until(2 * bench::st::chipset::cpu_frequency + 1000);
    CHECK(keyboard.send_and_receive("1c") == "fc880229000001");
}

TEST_CASE("an access that starts unsupported hardware returns its name") {
    KeyboardFixture keyboard;
    keyboard.send_bytes("0b 22 22");
    CHECK(!keyboard.has_unsupported_command);
    keyboard.send_bytes("22");
    CHECK(keyboard.has_unsupported_command);

    ChipsetFixture fixture({.is_ste = true});
    fixture.write_word(0xFF8606, 0x80);
    CHECK((fixture.read_bus(0xFF8604, bench::st::chipset::Width::word).value & 0x81) == 0);
    CHECK(fixture.write_word(0xFF8604, 0xD0).unsupported_feature == nullptr);
    fixture.write_word(0xFF8606, 0x88);
    CHECK(fixture.write_word(0xFF8604, 0x80).unsupported_feature == std::string_view("the hard disk port"));

    CHECK(fixture.write_bus(0xFFFA1B, 8).unsupported_feature == nullptr);
    CHECK(fixture.write_bus(0xFFFA1B, 9).unsupported_feature == std::string_view("the MFP's pulse-width mode"));

    fixture.write_word(0xFF8A36, 0);
    fixture.write_word(0xFF8A38, 0);
    CHECK(fixture.write_bus(0xFF8A3C, 0xC0).unsupported_feature != nullptr);
    CHECK(!fixture.chipset.is_blitter_active());
}

TEST_CASE("the ST has none of the STE's chips") {
    for (const u32 address : {0xFF8901, 0xFF8922, 0xFF8A00, 0xFF9202}) {
        CHECK(ChipsetFixture().read_bus(address).bus_error);
        CHECK(!ChipsetFixture({.is_ste = true}).read_bus(address).bus_error);
    }
}

TEST_CASE("peeking at a register has no side effect") {
    KeyboardFixture keyboard;
    keyboard.set_key("q", true);
    keyboard.fixture.run_until(50'000);
    CHECK(keyboard.fixture.chipset.peek_byte(key_data, keyboard.fixture.now, keyboard.fixture) == 0x10);
    CHECK(keyboard.receive_bytes() == "10");
}

TEST_CASE("DMA sound plays a frame at its sample rate, and Timer A counts the frames") {
    ChipsetFixture fixture({.is_ste = true});
    fixture.write_bus(0xFFFA17, 0x40);
    fixture.write_bus(0xFFFA1F, 2);
    fixture.write_bus(0xFFFA19, 8);
    fixture.write_bus(0xFFFA07, 0x20);
    fixture.write_bus(0xFFFA13, 0x20);
    start_dma_sound(fixture, 5006, 0x02, 3);
    CHECK((fixture.read_byte(0xFFFA01) & 0x80) == 0);
    fixture.run_until(bench::st::chipset::cpu_frequency / 20);
    CHECK(fixture.read_byte(0xFF890B) == 2503 >> 8);
    REQUIRE(fixture.wait_for_interrupt(5, bench::st::chipset::cpu_frequency) == 6);
    CHECK(fixture.acknowledge_interrupt(6) == 0x4D);
    // The FIFO is 8 bytes ahead of the audio output.
    CHECK(std::abs(fixture.now - bench::st::chipset::cpu_frequency / 5) < 2000);
    CHECK(fixture.idle_event_count < 30);
}

TEST_CASE("DMA sound stops at the end of a single frame, and signals MFP pin 7") {
    ChipsetFixture fixture({.is_ste = true});
    fixture.write_bus(0xFFFA17, 0x40);
    fixture.write_bus(0xFFFA03, 0x80);
    fixture.write_bus(0xFFFA07, 0x80);
    fixture.write_bus(0xFFFA13, 0x80);
    start_dma_sound(fixture, 626, 0x80, 1);
    REQUIRE(fixture.wait_for_interrupt(5, bench::st::chipset::cpu_frequency) == 6);
    CHECK(fixture.acknowledge_interrupt(6) == 0x4F);
    CHECK(std::abs(fixture.now - (626 - 9) * bench::st::chipset::cpu_frequency / 6258) < 1000);
    CHECK(fixture.read_byte(0xFF8901) == 0);
}

TEST_CASE("the microwire shifts its sixteen bits out in sixteen microseconds") {
    ChipsetFixture fixture({.is_ste = true});
    fixture.write_word(0xFF8924, 0x07FF);
    const Cycles start = fixture.now;
    fixture.write_word(0xFF8922, 0x04E8);
    fixture.now = start + 32;
    CHECK(fixture.read_bus(0xFF8922, bench::st::chipset::Width::word).value == 0x4E80);
    CHECK(fixture.read_bus(0xFF8924, bench::st::chipset::Width::word).value == 0x7FF0);
    fixture.write_word(0xFF8922, 0xFFFF);
    fixture.now = start + 128;
    CHECK(fixture.read_bus(0xFF8922, bench::st::chipset::Width::word).value == 0);
    CHECK(fixture.read_bus(0xFF8924, bench::st::chipset::Width::word).value == 0x07FF);
}

TEST_CASE("the blitter skews a copy under its end masks") {
    ChipsetFixture fixture({.is_ste = true});
    store_be(&fixture.memory[0x100], 0x12345678, 4);
    store_be(&fixture.memory[0x200], 0xAAAAAAAA, 4);
    u32 address = 0xFF8A20;
    for (const int value : {2, 2, 0, 0x100, 0x0FFF, 0, 0xFFF0, 2, 2, 0, 0x200, 2, 1, 0x0203, 0xC004}) {
        fixture.write_word(address, static_cast<u16>(value));
        address += 2;
    }
    REQUIRE(fixture.chipset.is_blitter_active());
    // One CPU prefetch, two bus arbitrations, and two reads and a write for each word.
    CHECK(fixture.chipset.report_cpu_access(fixture.now + 4, fixture) == fixture.now + 4 + 8 + 24);
    CHECK(load_be32(&fixture.memory[0x200]) == 0xA123456A);
    CHECK(fixture.read_byte(0xFF8A3C) == 0x01);
}

// This test and the next follow Atari's manual where Hatari does not.
TEST_CASE("the blitter's registers discard unimplemented bits, and its word registers ignore byte writes") {
    ChipsetFixture fixture({.is_ste = true});
    for (u32 address = 0xFF8A00; address < 0xFF8A3A; address += 2) {
        fixture.write_word(address, 0x0012);
        fixture.write_bus(address, 0x34);
        fixture.write_bus(address + 1, 0x56);
        CHECK(fixture.read_bus(address, bench::st::chipset::Width::word).value == 0x0012);
    }
    for (const u32 address : {0xFF8A3A, 0xFF8A3B, 0xFF8A3C, 0xFF8A3D})
        fixture.write_bus(address, address % 2 ? 0xFF : 0x7F);
    CHECK(fixture.read_bus(0xFF8A3A, bench::st::chipset::Width::word).value == 0x030F);
    CHECK(fixture.read_bus(0xFF8A3C, bench::st::chipset::Width::word).value == 0x6FCF);
}

TEST_CASE("the blitter's pin on the MFP follows its busy bit through a pause") {
    ChipsetFixture fixture({.is_ste = true});
    fixture.write_bus(0xFFFA09, 0x08);
    fixture.write_bus(0xFFFA15, 0x08);
    fixture.write_word(0xFF8A36, 1000);
    fixture.write_word(0xFF8A38, 1);
    for (int iteration = 0; iteration < 2; ++iteration) {
        fixture.write_bus(0xFF8A3C, 0x80);
        fixture.now = fixture.chipset.report_cpu_access(fixture.now + 4, fixture);
        CHECK((fixture.read_byte(0xFFFA01) & 0x08) != 0);
        fixture.write_bus(0xFF8A3C, 0);
        CHECK((fixture.read_byte(0xFFFA01) & 0x08) == 0);
        REQUIRE(fixture.wait_for_interrupt(5, fixture.now + 100) == 6);
        CHECK(fixture.acknowledge_interrupt(6) == 3);
    }
}

}  // namespace wick::test
