#include <algorithm>

#include "tests/bench/st/hatari/comparison.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr u32 all_rows = 552;
/// At 60 Hz, the remaining rows of the picture are after the frame's last line.
constexpr u32 sixty_hertz_rows = 516;

void check_agreement(const std::string& name, Probe probe) {
    INFO(name << " on the " << to_name(probe.model) << (probe.monochrome ? " in monochrome" : ""));
    probe.source = make_probe_source(name);
    const Comparison comparison = compare_with_hatari(probe);
    CHECK(!comparison.hatari.intervals.empty());
    INFO(comparison.describe_difference());
    CHECK(comparison.describe_difference().empty());
}

/// Counts the rows from `top` to `bottom` that have a colour other than `border` between `left` and `right`.
int count_non_border_rows(const Picture& picture, u32 left, u32 right, u32 top, u32 bottom, Colour border) {
    int row_count = 0;
    for (u32 y = top; y < bottom; ++y) {
        bool has_content = false;
        for (u32 x = left; x < right; ++x) has_content |= picture.get_pixel(2 * x, 2 * y) != border;
        row_count += has_content ? 1 : 0;
    }
    return row_count;
}

}  // namespace

TEST_CASE("the MFP agrees with Hatari") {
    if (!has_program("hatari")) return;
    check_agreement("interrupt_latency", {});
}

// These probes show faults of Hatari 2.4.1, so the checksums of their memory are recorded from its development version
// of 1 January 2027.
TEST_CASE("nested interrupts, stopped timers and 4-pixel scrolls agree with current Hatari") {
    const auto [name, model, checksum, row_count] =
        GENERATE(table<const char*, Model, u32, u32>({{"priorities", Model::st, 0xA44D45D0, 0},
                                                      {"priorities", Model::ste, 0x39C1D8D4, 0},
                                                      {"timer_counts", Model::st, 0xF974673C, 0},
                                                      {"stopped_shifter", Model::st, 0xE40E003F, all_rows}}));
    INFO(name);
    const Probe probe{.source = make_probe_source(name), .model = model, .row_count = row_count};
    const auto compute_checksum = [](const Bytes& memory) {
        return std::ranges::fold_left(memory, u32{0}, [](u32 sum, u8 byte) { return sum * 65599 + byte; });
    };
    CHECK(compute_checksum(run_probe(probe).memory) == checksum);
    if (!has_program("hatari") || is_hatari_2_4()) return;
    const Comparison comparison = compare_with_hatari(probe);
    CHECK(compute_checksum(comparison.hatari.memory) == checksum);
    CHECK_THAT(comparison.describe_difference(), Catch::Matchers::Equals(""));
}

TEST_CASE("lines of 232 bytes, and whole lines at 60 Hz, agree with current Hatari") {
    if (!has_program("hatari") || is_hatari_2_4()) return;
    check_agreement("wide_fullscreen", {.model = Model::ste, .row_count = all_rows});
}

TEST_CASE("the registers and their wait states agree with Hatari") {
    if (!has_program("hatari")) return;
    for (const Model model : {Model::st, Model::ste}) check_agreement("address_map", {.model = model});
    for (const char* name : {"wait_states", "serial_ports", "keyboard"}) check_agreement(name, {});
}

TEST_CASE("video timing agrees with Hatari") {
    if (!has_program("hatari")) return;
    for (const Model model : {Model::st, Model::ste}) {
        for (const char* name : {"video_counter", "line_switches", "frame_switches"}) {
            check_agreement(name, {.model = model});
        }
    }
    check_agreement("video_counter", {.monochrome = true});
    check_agreement("scroll_registers", {.model = Model::ste});
}

TEST_CASE("the blitter agrees with Hatari") {
    if (!has_program("hatari")) return;
    check_agreement("blitter", {.model = Model::ste});
    check_agreement("busy_blitter", {.model = Model::ste, .row_count = all_rows});
}

// Hatari plays the samples at the host's rate, so its frames do not end on an exact line.
TEST_CASE("frames of DMA sound end within a line of Hatari's") {
    if (!has_program("hatari")) return;
    const Comparison comparison = compare_with_hatari({.source = make_probe_source("dma_sound"), .model = Model::ste});
    CHECK(comparison.wick.memory == comparison.hatari.memory);
    REQUIRE(comparison.wick.intervals.size() == 25);
    REQUIRE(comparison.hatari.intervals.size() == 25);
    for (std::size_t i = 0; i < 25; ++i)
        CHECK(std::abs(comparison.wick.intervals[i] - comparison.hatari.intervals[i]) < 540);
}

TEST_CASE("pictures agree with Hatari to the pixel") {
    if (!has_program("hatari")) return;
    check_agreement("rasters", {.defines = {"RATE=2", "MODE=0"}, .row_count = all_rows});
    check_agreement("rasters", {.model = Model::ste, .defines = {"RATE=0", "MODE=0"}, .row_count = sixty_hertz_rows});
    check_agreement("rasters", {.defines = {"RATE=2", "MODE=1"}, .row_count = all_rows});
    for (const char* mode : {"MODE=0", "MODE=1"}) {
        check_agreement("scrolling", {.model = Model::ste, .defines = {mode}, .row_count = all_rows});
    }
    for (const Model model : {Model::st, Model::ste})
        check_agreement("left_borders", {.model = model, .row_count = all_rows});
    for (const char* ink : {"INK=0", "INK=1"}) {
        check_agreement("monochrome", {.defines = {ink}, .monochrome = true, .row_count = all_rows});
    }
}

TEST_CASE("a fullscreen opens the borders in wick and Hatari, and not with one NOP more") {
    if (!has_program("hatari")) return;
    const Model model = GENERATE(Model::st, Model::ste);
    const bool too_long = GENERATE(false, true);
    const Comparison comparison = compare_with_hatari({.source = make_probe_source("fullscreen"),
                                                       .model = model,
                                                       .defines = {too_long ? "EXTRA=1" : "EXTRA=0"},
                                                       .row_count = hatari_fullscreen_row_count});
    for (const Picture& picture : {comparison.wick.picture, comparison.hatari.picture}) {
        // The routine synchronises with the beam on the first row, so that row has side borders.
        const Colour border = picture.get_pixel(0, 0);
        const int left = count_non_border_rows(picture, 0, 40, 1, 273, border);
        const int right = count_non_border_rows(picture, 376, 416, 1, 273, border);
        const int bottom = count_non_border_rows(picture, 48, 368, 240, 273, border);
        if (too_long) {
            CHECK(left < 20);
            CHECK(right < 20);
            CHECK(bottom < 16);
        } else {
            CHECK(left == 272);
            CHECK(right == 272);
            CHECK(bottom == 33);
            CHECK(count_non_border_rows(picture, 48, 368, 0, 29, border) == 29);
        }
    }
    INFO(comparison.describe_difference());
    if (!too_long) CHECK(comparison.describe_difference().empty());
}

}  // namespace wick::test
