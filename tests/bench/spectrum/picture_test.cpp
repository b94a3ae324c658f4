#include <map>
#include <set>

#include "bench/spectrum/video.hpp"
#include "linker/formats/szx.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

constexpr Colour red = make_rgb(0xD7, 0, 0), white = make_rgb(0xD7, 0xD7, 0xD7),
                 bright_yellow = make_rgb(0xFF, 0xFF, 0);

TEST_CASE("Without frame capture, the picture shows the current screen memory") {
    const SpectrumFixture fixture("di|ld a,2|out ($FE),a|ld a,$80|ld ($4121),a|ld a,%11001110|ld ($5821),a|halt");
    fixture.run_frames(1);
    const Picture picture = fixture->get_picture();
    REQUIRE(picture.width == 320);
    REQUIRE(picture.height == 240);
    CHECK(picture.get_pixel(31, 24) == red);
    CHECK(picture.get_pixel(32, 24) == white);
    CHECK(picture.get_pixel(40, 33) == bright_yellow);
    CHECK(picture.get_pixel(41, 33) == make_rgb(0, 0, 0xFF));
    CHECK(fixture->find_pixel_address(41, 33) == 0x4121);
    CHECK(!fixture->find_pixel_address(31, 33));

    fixture.run_frames(15);
    CHECK(fixture->get_picture().get_pixel(41, 33) == bright_yellow);
}

TEST_CASE("Only a frame that was captured from its start is kept") {
    const SpectrumFixture fixture("di|loop: ld a,2|out ($FE),a|ld a,7|out ($FE),a|jr loop");
    const auto is_striped = [&] {
        const Picture picture = fixture->get_picture();
        return std::count(picture.pixels.begin(), picture.pixels.begin() + 320, picture.get_pixel(0, 0)) < 320;
    };
    fixture->run({.clock = 20'000});
    fixture->set_frame_capture(true);
    fixture.run_frames(1);
    CHECK(!is_striped());
    fixture.run_frames(1);
    CHECK(is_striped());
    fixture->set_frame_capture(false);
    CHECK(!is_striped());
}

/// Changes the border, pixels, attributes and displayed screen at pseudo-random distances from the beam.
constexpr std::string_view beam_racing_source =
    "org $8000|di|ld sp,$9000|ld hl,1|ld bc,$7FFD|ld a,$17|out (c),a|"
    "loop: add hl,hl|sbc a,a|and $2D|xor l|ld l,a|out ($FE),a|"
    "ld e,l|ld a,h|and 3|or $58|ld d,a|ld a,l|xor h|and $7F|ld (de),a|set 7,d|rra|and $7F|ld (de),a|"
    "ld a,h|and $17|or $40|ld d,a|ld a,h|ld (de),a|and $08|or $17|out (c),a|jr loop";

TEST_CASE("A captured frame does not depend on where the run stops") {
    const bench::MachineOptions options{.model = GENERATE(Model::spectrum48, Model::plus3, Model::pentagon)};
    // A block copy and pushes follow the loop, so that a slice has many writes.
    const std::string source = std::string(beam_racing_source.substr(0, beam_racing_source.rfind('|'))) +
                               "|ld a,l|and $3F|jr nz,loop|push hl|ld de,$5700|ld bc,$400|ldir|pop hl|"
                               "ld sp,$5B00|fill: push hl|push de|djnz fill|ld sp,$9000|ld bc,$7FFD|jr loop";
    const SpectrumFixture whole(source, SpectrumFixture::cold, options),
        stepped(source, SpectrumFixture::cold, options);
    for (const SpectrumFixture* fixture : {&whole, &stepped}) {
        (*fixture)->begin_call(0x8000);
        (*fixture)->set_frame_capture(true);
    }
    for (i64 frame = 1; frame <= 20; ++frame) {
        REQUIRE(whole->run({.frame = frame}) == bench::StopReason::frame);
        while (stepped->get_frame() < frame) stepped->run({.clock = stepped->get_clock() + 1});
        REQUIRE((whole->get_picture() == stepped->get_picture()));
    }
}

TEST_CASE("Two pictures have the same hash if and only if they have the same pixels") {
    const bench::spectrum::Video video(bench::spectrum::get_timing(Model::spectrum48));
    Bytes screen(bench::spectrum::screen_size);
    std::map<std::vector<Colour>, u64> hashes_by_pixels;
    std::set<u64> hashes;
    for (u32 attribute = 0; attribute < 256; ++attribute) {
        for (const auto& [bits, frame] :
             {std::pair{0x00, 0}, {0xFF, 16}, {0x01, 0}, {0x01, 16}, {0xFE, 0}, {0x80, 0}}) {
            screen[0] = static_cast<u8>(bits);
            screen[bench::spectrum::bitmap_size] = static_cast<u8>(attribute);
            const bench::spectrum::DisplayState state{screen, 0, frame};
            // Only the top two lines of the first character can differ from each other.
            const Picture picture = video.get_picture(state);
            std::vector<Colour> pixels;
            pixels.reserve(16);
            for (u32 i = 0; i < 16; ++i) pixels.push_back(picture.get_pixel(32 + i % 8, 24 + i / 8));
            const u64 hash = video.hash_picture(state);
            REQUIRE(hashes_by_pixels.try_emplace(pixels, hash).first->second == hash);
            hashes.insert(hash);
        }
    }
    CHECK(hashes.size() == hashes_by_pixels.size());
    CHECK(video.hash_picture({screen, 1, 0}) != video.hash_picture({screen, 0, 0}));
}

TEST_CASE("Border stripes, multicolour and screen switches affect the same pixels as in Fuse") {
    if (!has_fuse() || !has_program("fmfconv")) return;
    const Model model = GENERATE(Model::spectrum48, Model::spectrum128, Model::plus3, Model::pentagon);
    INFO(to_name(model));
    linker::object::Program program = assemble_program(beam_racing_source);
    program.model = model;
    const linker::object::Snapshot snapshot = linker::loaders::make_snapshot(program);
    const TemporaryDirectory scratch;
    const FuseResult fuse = run_in_fuse({.model = model,
                                         .file = scratch.write("beam.szx", linker::formats::write_szx(snapshot)),
                                         .frames = 12,
                                         .picture = true});

    const auto machine = bench::session::make_machine({.model = model});
    machine->boot(snapshot);
    machine->set_frame_capture(true);
    machine->run({.frame = 12});
    const Picture picture = machine->get_picture();
    REQUIRE(picture.pixels.size() == fuse.picture.pixels.size());
    std::size_t mismatch_count = 0;
    // Fuse's movie files omit the border stripes of the last line.
    for (std::size_t i = 0; i < picture.pixels.size() - picture.width; ++i)
        mismatch_count += picture.pixels[i] != fuse.picture.pixels[i];
    CHECK(mismatch_count == 0);
}

}  // namespace
}  // namespace wick::test
