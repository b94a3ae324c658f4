#include "bench/sound/sound_file.hpp"

#include <algorithm>
#include <random>

#include "support/diagnostics.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::bench;

namespace {

constexpr std::string_view sound_file_header =
    "wick-sound 1\nmachine 128k\nframe-length 70908\nstart 0@0\nend 9@0\ninitial mx=3f\n";

sound::SoundTrack parse_sound_body(std::string_view body) {
    return sound::parse_sound_file("a.sound", fmt::format("{}{}", sound_file_header, body));
}

}  // namespace

TEST_CASE("a sound file has the documented syntax, with either line ending") {
    const std::vector<SoundEvent> expected{{70'918, 1, 8, 12}, {70'928, 1, 0, 0x1C}, {70'968, 1, 8, 0},
                                           {71'018, 1, 8, 12}, {71'025, 1, 8, 0},    {71'026, 1, 8, 3}};
    CHECK(parse_sound_body("1 al@20=1c av@10=c+50*2+7+1=3\n").events == expected);
    CHECK(parse_sound_body("1 al@20=1c av@10=c+50*2+7+1=3 \r\n\r\n").events == expected);
    CHECK(sound::parse_sound_file("a.sound", fmt::format("\xEF\xBB\xBF{}", sound_file_header)).initial_registers[7] ==
          0x3F);
}

TEST_CASE("an invalid sound file is rejected") {
    const auto body = GENERATE(as<std::string_view>(), "1 av@0=20", "1 zz@0=1", "2 av@0=1\n1 av@0=2", "10 av@0=1",
                               "1 av@0=1+-5", "1 av@0=1+0*99999999999", "1 av@0=1+999999", "1 av@0=1+", "1 av@0=1x",
                               "1 av@500=1\n1 av@0=2", "1 dma@9=1\n1 dma@0=2", "1 av@0=1 av@9=2", "x");
    INFO(body);
    CHECK_THROWS_AS(parse_sound_body(body), Error);
}

TEST_CASE("a sound file preserves every event") {
    std::mt19937 random(1);
    sound::SoundTrack track = parse_sound_body("");
    for (Cycles clock = 1; clock < track.end_clock; clock += random() % 2 == 0 ? 40 : 1 + random() % 300) {
        const auto frame = static_cast<u32>(clock / track.cycles_per_frame);
        const auto index =
            static_cast<u8>(random() % 8 != 0 ? sound_register::beeper : random() % sound_register::dma_mode);
        track.events.push_back({clock, frame, index, static_cast<u8>(random() % 2 * 2)});
        if (random() % 500 == 0) track.dma_blocks.push_back({clock, frame, static_cast<u32>(random())});
    }
    const sound::SoundTrack parsed = sound::parse_sound_file("a.sound", as_text(sound::format_sound_file(track)));
    CHECK(parsed.events == track.events);
    CHECK(std::ranges::equal(parsed.dma_blocks, track.dma_blocks, {}, &sound::DmaBlock::checksum,
                             &sound::DmaBlock::checksum));
    CHECK(
        std::ranges::equal(parsed.dma_blocks, track.dma_blocks, {}, &sound::DmaBlock::clock, &sound::DmaBlock::clock));
}
