// Compares the PSG's generators with the data sheets' formulas and diagrams.
#include <cmath>
#include <random>
#include <string_view>
#include <vector>

#include "bench/chips/ay_3_8912_generator.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using bench::chips::Ay38912Generator;
using Variant = bench::chips::Ay38912::Variant;

namespace {

Ay38912Generator make_generator(Variant variant, std::initializer_list<std::array<int, 2>> writes) {
    Ay38912Generator generator(variant);
    for (const auto& [index, value] : writes) generator.set_register(static_cast<u8>(index), static_cast<u8>(value));
    return generator;
}

/// Returns channel A's output in each of `tick_count` ticks, advancing from one change to the next.
std::vector<float> sample_channel(Ay38912Generator& generator, u32 tick_count) {
    std::vector<float> output;
    while (output.size() < tick_count) {
        const u32 ticks = generator.get_ticks_to_next_change(tick_count - static_cast<u32>(output.size()));
        output.insert(output.end(), ticks, generator.get_output(0));
        generator.advance(ticks);
    }
    return output;
}

double measure_decibels(Variant variant, int volume) {
    return 20 * std::log10(make_generator(variant, {{7, 0x3F}, {8, volume}}).get_output(0));
}

}  // namespace

TEST_CASE("a tone has a period of 16 chip clocks times its register, and 0 counts as 1") {
    const int period = GENERATE(0, 1, 2, 284, 4095);
    auto generator = make_generator(Variant::ay_3_8912, {{0, period & 0xFF}, {1, period >> 8}, {7, 0x3E}, {8, 15}});
    const u32 half_period = std::max(period, 1);
    std::vector<float> expected(5 * half_period);
    for (u32 tick = 0; tick < expected.size(); ++tick) expected[tick] = static_cast<float>(tick / half_period % 2);
    CHECK(sample_channel(generator, 5 * half_period) == expected);
}

TEST_CASE("noise is the sequence of x^17 + x^14 + 1, with one bit in 16 chip clocks times its register") {
    std::vector<float> bits(17);
    bits[0] = 1;
    for (std::size_t i = 0; i < 3000; ++i) bits.push_back(bits[i] != bits[i + 3] ? 1 : 0);
    const int period = GENERATE(0, 1, 31);
    const u32 ticks_per_bit = 2 * std::max(period, 1), skipped_bit_count = GENERATE(0, 1001);
    auto generator = make_generator(Variant::ym2149, {{6, period}, {7, 0x37}, {8, 15}});
    generator.advance(skipped_bit_count * ticks_per_bit);
    std::vector<float> expected;
    for (u32 i = 0; i < 1000; ++i) expected.insert(expected.end(), ticks_per_bit, bits[skipped_bit_count + i]);
    CHECK(sample_channel(generator, 1000 * ticks_per_bit) == expected);
}

TEST_CASE("each envelope shape has the data sheet's ramps, of 256 chip clocks times its register") {
    // The first four ramps: d falls, u rises, 0 is silent and 1 is at the maximum.
    constexpr std::array<std::string_view, 16> diagrams{"d000", "d000", "d000", "d000", "u000", "u000", "u000", "u000",
                                                        "dddd", "d000", "dudu", "d111", "uuuu", "u111", "udud", "u000"};
    const auto variant = GENERATE(Variant::ay_3_8912, Variant::ym2149);
    constexpr u32 period = 259, ramp_ticks = 32 * period;
    for (int shape = 0; shape < 16; ++shape) {
        INFO("shape " << shape);
        auto generator =
            make_generator(variant, {{7, 0x3F}, {8, 16}, {11, period & 0xFF}, {12, period >> 8}, {13, 10}});
        generator.advance(12'345);
        generator.set_register(13, static_cast<u8>(shape));
        const std::vector<float> output = sample_channel(generator, 4 * ramp_ticks);
        for (u32 step = 0; step < 4 * 32; ++step) {
            const char ramp = diagrams[shape][step / 32];
            const u32 level = ramp == 'u' ? step % 32 : ramp == 'd' ? 31 - step % 32 : ramp == '1' ? 31 : 0;
            const float actual = output[step * period];
            const float fixed = make_generator(variant, {{7, 0x3F}, {8, static_cast<int>(level / 2)}}).get_output(0);
            // Only the YM2149 has a level between each two of the fixed volumes.
            const bool is_half_step = variant == Variant::ym2149 && level % 2 == 0 && level != 0;
            REQUIRE((is_half_step ? actual < fixed && actual > fixed * 0.8F : actual == fixed));
            REQUIRE(output[step * period + period - 1] == actual);
        }
    }
}

TEST_CASE("the volume curves are logarithmic") {
    for (int volume = 1; volume <= 15; ++volume) {
        INFO("volume " << volume);
        // Both data sheets give 3 dB for each step. Measured AY chips, as in ayumi, are 2 to 5 dB louder than that.
        const double data_sheet_decibels = -3.0 * (15 - volume);
        CHECK(std::abs(measure_decibels(Variant::ym2149, volume) - data_sheet_decibels) <= 1.3);
        CHECK(std::abs(measure_decibels(Variant::ay_3_8912, volume) - (data_sheet_decibels + 2)) <= 2.1);
    }
    CHECK(std::abs(measure_decibels(Variant::ay_3_8912, 14) + 1.9) <= 0.3);
    CHECK(std::abs(measure_decibels(Variant::ay_3_8912, 7) + 19.4) <= 1.1);
    CHECK(std::abs(measure_decibels(Variant::ay_3_8912, 1) + 40.0) <= 1.0);
    CHECK(make_generator(Variant::ym2149, {{7, 0x3F}}).get_output(0) == 0);
}

TEST_CASE("advancing from change to change gives the same output as advancing tick by tick") {
    constexpr std::array<u8, 14> masks{0x3F, 0, 0xFF, 1, 0x0F, 0, 0x1F, 0x3F, 0x1F, 0x1F, 0x1F, 0x0F, 0, 0x0F};
    std::mt19937 random(1);
    Ay38912Generator skipping(Variant::ym2149), stepping(Variant::ym2149);
    for (int i = 0; i < 3000; ++i) {
        const auto index = static_cast<u8>(random() % masks.size()), value = static_cast<u8>(random() & masks[index]);
        skipping.set_register(index, value);
        stepping.set_register(index, value);
        const auto tick_count = static_cast<u32>(random() % 200);
        std::vector<float> expected;
        for (u32 tick = 0; tick < tick_count; ++tick, stepping.advance(1)) expected.push_back(stepping.get_output(0));
        REQUIRE(sample_channel(skipping, tick_count) == expected);
    }
}
