#include <algorithm>
#include <random>
#include <utility>

#include "linker/formats/fat.hpp"
#include "tests/bench/st/hatari/comparison.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

/// Returns the cycles by which the time of the probe's command at `index` may differ from Hatari's.
Cycles get_interval_tolerance(std::size_t index) {
    constexpr Cycles byte_time = 256, revolution = 1'604'249;
    // Hatari starts the motor at a random angle.
    if (index < 2 || index == 29) return revolution;
    // It reports "record not found" at the first ID field after the index pulse, instead of at the pulse.
    if (std::ranges::contains(std::array{18U, 21U, 26U, 28U}, index)) return 90 * byte_time;
    // Its disk pauses while the DMA has the bus: for 4 bytes in a sector, and for 48 in a track.
    return (index == 23 || index == 24 ? 50 : 6) * byte_time;
}

}  // namespace

TEST_CASE("the floppy controller's results and times agree with Hatari") {
    if (!has_program("hatari")) return;
    linker::object::Floppy disk = linker::formats::make_floppy({}, {.sectors = GENERATE(9U, 10U)});
    std::minstd_rand random;
    for (u8& byte : std::span(disk.bytes).subspan(linker::object::sector_size)) byte = static_cast<u8>(random() >> 8);
    Comparison comparison = compare_with_hatari(
        {.source = make_probe_source("floppy"), .disk = std::make_shared<const linker::object::Floppy>(disk)});
    const std::vector<Cycles> actual = std::exchange(comparison.wick.intervals, {});
    const std::vector<Cycles> expected = std::exchange(comparison.hatari.intervals, {});
    CHECK_THAT(comparison.describe_difference(), Catch::Matchers::Equals(""));

    REQUIRE(actual.size() == 30);
    REQUIRE(expected.size() == 30);
    for (std::size_t i = 0; i < actual.size(); ++i) {
        INFO("interval " << i << ": " << actual[i] << " in wick, " << expected[i] << " in Hatari");
        CHECK(std::abs(actual[i] - expected[i]) <= get_interval_tolerance(i));
    }
}

}  // namespace wick::test
