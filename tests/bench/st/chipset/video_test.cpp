#include "tests/bench/st/chipset/chipset_fixture.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

constexpr u32 sync = 0xFF820A;
constexpr u32 resolution = 0xFF8260;
constexpr Cycles pal_frame = 313 * 512;

/// Returns the time of `cycle` of `line` in the first frame, which starts at cycle 64 of line 0.
constexpr Cycles to_time(int line, int cycle) { return line * 512 + cycle - 64; }

void write_at_position(ChipsetFixture& fixture, int line, int cycle, u32 address, u8 value) {
    fixture.run_until(to_time(line, cycle) - 4);
    fixture.write_bus(address, value);
}

u32 read_video_counter(ChipsetFixture& fixture, int line) {
    fixture.run_until(to_time(line, 16));
    u32 counter = 0;
    for (const u32 address : {0xFF8205, 0xFF8207, 0xFF8209}) counter = counter << 8 | fixture.read_byte(address);
    return counter;
}

}  // namespace

TEST_CASE("a frame has the lines and cycles of its rate") {
    struct Case {
        bench::st::chipset::ChipsetOptions options;
        int lines;
        Cycles line;
    };
    for (const Case& test_case :
         {Case{{}, 313, 512}, Case{{.sixty_hertz = true}, 263, 508}, Case{{.resolution = 2}, 501, 224}}) {
        ChipsetFixture fixture(test_case.options);
        int lines = 0;
        for (; fixture.wait_for_interrupt(1, bench::chips::never) == 2; ++lines) fixture.acknowledge_interrupt(2);
        CHECK(lines == test_case.lines);
        CHECK(fixture.now == test_case.lines * test_case.line);
        CHECK(fixture.chipset.get_cycles_per_frame() == fixture.now);
        CHECK(fixture.chipset.get_frame() == 1);
        CHECK(fixture.acknowledge_interrupt(4) == 28);
    }
}

TEST_CASE("a timer that cannot interrupt schedules no event") {
    ChipsetFixture fixture;
    fixture.write_bus(0xFFFA23, 1);
    fixture.write_bus(0xFFFA1D, 0x10);
    fixture.write_bus(0xFFFA1B, 8);
    CHECK(fixture.wait_for_interrupt(3, bench::chips::never) == 4);
    CHECK(fixture.idle_event_count == 0);
}

TEST_CASE("mode switches produce the known line lengths of sync scrolling") {
    struct Switch {
        int cycle;
        u32 address;
        u8 value;
    };
    struct Case {
        u32 bytes;
        std::vector<Switch> switches;
    };
    const std::vector<Case> cases{
        {160, {}},
        {0, {{56, sync, 0}, {64, sync, 2}}},
        {54, {{160, resolution, 2}, {172, resolution, 0}}},
        {158, {{368, sync, 0}, {384, sync, 2}}},
        {162, {{44, sync, 0}, {54, sync, 2}}},
        {186, {{0, resolution, 2}, {12, resolution, 0}}},
        {204, {{376, sync, 0}, {384, sync, 2}}},
        {160, {{380, sync, 0}, {388, sync, 2}}},
        {80, {{0, resolution, 2}, {12, resolution, 0}, {160, resolution, 2}, {172, resolution, 0}}},
        {230, {{0, resolution, 2}, {12, resolution, 0}, {376, sync, 0}, {384, sync, 2}}},
    };
    for (const Case& test_case : cases) {
        ChipsetFixture fixture;
        for (const Switch& change : test_case.switches)
            write_at_position(fixture, 100, change.cycle, change.address, change.value);
        CHECK(read_video_counter(fixture, 101) == 37 * 160 + test_case.bytes);
    }
}

TEST_CASE("the top and bottom borders open only if the switch spans the end of the correct line") {
    const auto count_displayed_lines = [](int line, int from, int to) {
        ChipsetFixture fixture;
        write_at_position(fixture, line, from, sync, 0);
        write_at_position(fixture, line, to, sync, 2);
        return read_video_counter(fixture, 309) / 160;
    };
    CHECK(count_displayed_lines(33, 500, 508) == 229);
    CHECK(count_displayed_lines(33, 504, 512) == 200);
    CHECK(count_displayed_lines(32, 500, 508) == 200);
    CHECK(count_displayed_lines(262, 500, 508) == 245);  // lines 63 to 307
    CHECK(count_displayed_lines(262, 492, 500) == 200);
}

TEST_CASE("seeking moves the beam and the counter, and keeps the bus slots aligned") {
    ChipsetFixture fixture;
    fixture.now = fixture.chipset.seek_in_frame(to_time(70, 10), 1000, fixture);
    CHECK(fixture.now == 1002);
    CHECK(fixture.read_byte(0xFF8209) == 7 * 160 % 256);
    CHECK(fixture.wait_for_interrupt(3, bench::chips::never) == 4);
    CHECK(fixture.now == 1002 + pal_frame - to_time(70, 10));
}

TEST_CASE("a captured frame shows a colour from the beam position of its write") {
    ChipsetFixture fixture;
    fixture.chipset.set_capture(true, 0, fixture);
    fixture.run_until(to_time(100, 200) - 4);
    fixture.write_word(0xFF8240, 0x700);
    fixture.run_until(pal_frame);
    const Picture picture = fixture.chipset.render_picture(fixture.memory, fixture.get_monitor());
    REQUIRE(picture.width == 416);
    REQUIRE(picture.height == 276);
    CHECK(picture.get_pixel(164, 66) == make_rgb(0, 0, 0));
    CHECK(picture.get_pixel(165, 66) == make_rgb(0xEE, 0, 0));
    CHECK(picture.get_pixel(0, 67) == make_rgb(0xEE, 0, 0));
}

TEST_CASE("without capture, the picture shows the current screen memory") {
    ChipsetFixture fixture({.is_ste = true});
    fixture.write_bus(0xFF8201, 1);
    fixture.write_word(0xFF8244, 0x08F);
    const u32 address = 0x10000 + 3 * 160 + 8;
    fixture.memory[address + 2] = 0x40;
    const Picture picture = fixture.chipset.render_picture(fixture.memory, fixture.get_monitor());
    CHECK(picture.get_pixel(48 + 17, 29 + 3) == make_rgb(0, 0x11, 0xFF));
    CHECK(std::ranges::count(picture.pixels, make_rgb(0, 0, 0)) == 416 * 276 - 1);
    CHECK(fixture.chipset.get_pixel_address(48 + 17, 29 + 3, fixture.get_monitor()) == address);
    CHECK(!fixture.chipset.get_pixel_address(47, 100, fixture.get_monitor()));
    CHECK(!fixture.chipset.get_pixel_address(100, 28, fixture.get_monitor()));

    const Bytes file = fixture.chipset.make_screen_file(fixture.memory);
    REQUIRE(file.size() == 32034);
    CHECK(load_be16(&file[2 + 4]) == 0x08F);
    CHECK(file[34 + 3 * 160 + 10] == 0x40);
}

TEST_CASE("a screen beyond the end of RAM is blank") {
    ChipsetFixture fixture;
    std::ranges::fill(fixture.memory, 0xFF);
    fixture.write_word(0xFF825E, 0x777);
    fixture.write_bus(0xFF8201, 0x3F);
    fixture.write_bus(0xFF8203, 0xFF);
    CHECK(std::ranges::count(fixture.chipset.make_screen_file(fixture.memory), 0xFF) == 0);
    CHECK(fixture.chipset.render_picture(fixture.memory, fixture.get_monitor()) == Picture(416, 276));
}

}  // namespace wick::test
