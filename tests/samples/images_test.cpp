// Runs the built sample images in Fuse and Hatari, and checks that the samples' test files detect changes.
#include <algorithm>

#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"
#include "tests/harness/hatari.hpp"
#include "tests/samples/sample.hpp"

using namespace wick;
using namespace wick::test;

namespace {

Path get_image_path(const std::string& name) { return get_build_directory() / "samples" / name; }

/// Loads `tape` in wick and in Fuse. Compares the cycles between arrivals at `label`, and the final screen.
void compare_with_fuse(const std::string& tape, Model model, std::string_view label, u32 arrivals) {
    CAPTURE(tape, to_name(model));
    Sample sample(get_image_path(tape), {}, model);
    const FuseResult fuse = run_in_fuse({.model = model,
                                         .file = get_image_path(tape),
                                         .until = sample.get_address(label),
                                         .count = arrivals,
                                         .frames = 5000});
    REQUIRE(fuse.arrivals.size() == arrivals);

    // Contention depends on the position in the frame at which loading ends.
    sample.run_to_label(label);
    sample.get_machine().seek_in_frame(fuse.arrivals[0] % sample.get_machine().get_cycles_per_frame());
    for (u32 i = 1; i < arrivals; ++i) REQUIRE(sample.run_to_label(label) == fuse.arrivals[i] - fuse.arrivals[i - 1]);
    CHECK(describe_difference(sample.read_screen(), fuse.memory) == "none");
}

/// Boots a floppy in wick and in Hatari. Compares the minimum cycles from `start_label` to `end_label`, which excludes
/// TOS's interrupts, and the screen that `screen_variable` points at.
void compare_with_hatari(const Path& tos, const std::string& name, std::string_view start_label,
                         std::string_view end_label, std::string_view screen_variable, int iteration_count) {
    CAPTURE(name);
    Sample program(get_image_path(name + ".prg"));
    const auto get_offset = [&](std::string_view label) {
        return program.get_address(label) - program.get_machine().get_load_address();
    };
    const HatariResult hatari =
        run_in_hatari(read_file(get_image_path(name + ".st")), {.tos = tos,
                                                                .until = get_offset("main_loop"),
                                                                .count = iteration_count + 1,
                                                                .mark = get_offset(start_label),
                                                                .second_mark = get_offset(end_label),
                                                                .floppy = true});
    std::vector<Cycles> times;
    for (std::size_t i = 1; i < hatari.marks.size(); i += 2) times.push_back(hatari.marks[i] - hatari.marks[i - 1]);
    REQUIRE(!times.empty());

    Sample floppy(get_image_path(name + ".st"));
    const auto format_address = [&](std::string_view label) {
        return std::to_string(floppy.get_machine().get_load_address() + get_offset(label));
    };
    program.run_to_label(start_label);
    CHECK(program.run_to_label(end_label) == std::ranges::min(times));
    for (int iteration = 0; iteration <= iteration_count; ++iteration) floppy.run_to_label(format_address("main_loop"));
    const u32 screen_address = load_be32(&hatari.ram[hatari.text + get_offset(screen_variable)]);
    CHECK(describe_difference(floppy.read_screen(), ByteView(hatari.ram).subspan(screen_address, 32000)) == "none");
}

/// Compares the picture after 100 iterations with Hatari's and with the sample's expected file, on the ST and the STE.
void compare_fullscreen_with_hatari(const Path& program, const std::optional<Path>& tos) {
    constexpr int arrival_count = 101;
    const Picture expected = decode_png(read_file(get_sample_path("sprite/expected/fullscreen100.png")));
    for (const Model model : {Model::st, Model::ste}) {
        CAPTURE(to_name(model));
        Sample sample(program, {}, model);
        const u32 offset = sample.get_address("run_frame") - sample.get_machine().get_load_address();
        const HatariResult hatari = run_in_hatari(
            read_file(program), {.model = model, .tos = tos, .until = offset, .count = arrival_count, .picture = true});
        for (int arrival = 1; arrival <= arrival_count; ++arrival) {
            sample.get_machine().set_frame_capture(arrival >= arrival_count - 2);
            sample.run_to_label("run_frame");
        }
        CHECK((sample.get_machine().get_picture() == expected));
        CHECK((crop_to_rows(scale_to_hatari_size(expected), hatari_fullscreen_row_count) ==
               crop_to_rows(hatari.picture, hatari_fullscreen_row_count)));
    }
}

/// Copies the sample `directory` to `scratch`, with `old_text` replaced by `new_text` in `source`.
void copy_sample_with_change(const TemporaryDirectory& scratch, const Path& directory, const Path& source,
                             std::string_view old_text, std::string_view new_text) {
    std::filesystem::copy(get_sample_path(directory), scratch.get_path(), std::filesystem::copy_options::recursive);
    std::string text = scratch.read_string(source);
    scratch.write(source, text.replace(text.find(old_text), old_text.size(), new_text));
}

/// Runs a sample's test file in a changed copy of its directory.
ProcessResult run_test_with_change(const Path& test_file, const Path& source, std::string_view old_text,
                                   std::string_view new_text) {
    const TemporaryDirectory scratch;
    copy_sample_with_change(scratch, test_file.parent_path(), source, old_text, new_text);
    return scratch.run("wick test " + test_file.filename().string());
}

}  // namespace

TEST_CASE("every tape loads through OpenSE BASIC in Fuse, and gives the same screen and cycles") {
    if (!has_fuse()) return;
    for (const char* variant : {"", "_2tap", "_right", "_left", "_2tap_right", "_2tap_left"}) {
        compare_with_fuse(fmt::format("flame{}.tap", variant), Model::spectrum48, "flame_seed", 20);
        compare_with_fuse(fmt::format("flame_fast{}.tap", variant), Model::spectrum48, "flame_seed", 20);
    }
    compare_with_fuse("flame_fast.tap", Model::spectrum128, "flame_seed", 20);
    compare_with_fuse("walls_zx.tap", Model::spectrum48, "find_attribute", 16 * 12 + 1);
}

TEST_CASE("every floppy boots under EmuTOS in Hatari, and gives the same screen and cycles") {
    const std::optional<Path> tos = get_optional_path("WICK_TOS");
    if (!tos || !has_program("hatari")) return;
    compare_with_hatari(*tos, "sprite", "sprite_draw", "main_loop+4", "shown_screen", 40);
    compare_with_hatari(*tos, "sprite_f", "sprite_draw", "main_loop+4", "shown_screen", 40);
    compare_with_hatari(*tos, "walls_st", "wall_mask", "select_tile+2", "screen", 1);
}

TEST_CASE("the fullscreen sprite's picture is the same in wick and in Hatari") {
    if (!has_program("hatari")) return;
    // Without a TOS, Hatari lacks Getrez, so the call is replaced by its result. Its stack would be in the BSS.
    const TemporaryDirectory scratch;
    copy_sample_with_change(scratch, "sprite", "system.i", "trap    #14", "moveq   #0,d0");
    scratch.write("a.s", " lea $f0000,sp\n include \"sprite_fullscreen.s\"\n");
    REQUIRE(scratch.run("wick asm a.s -o a.prg --sym a.sym").status == 0);
    compare_fullscreen_with_hatari(scratch / "a.prg", std::nullopt);
}

TEST_CASE("the fullscreen sprite's picture is the same in wick and under EmuTOS in Hatari") {
    const std::optional<Path> tos = get_optional_path("WICK_TOS");
    if (!tos || !has_program("hatari")) return;
    compare_fullscreen_with_hatari(get_image_path("sprite_o.prg"), tos);
}

TEST_CASE("one added NOP fails a sample's test") {
    const ProcessResult flame =
        run_test_with_change("flame/flame.wick.toml", "flame.asm", "\nflame_update:", "\nflame_update: nop");
    CHECK(flame.status == 1);
    CHECK(contains(flame.err, "4 more than the expected"));
    const ProcessResult sprite =
        run_test_with_change("sprite/sprite.wick.toml", "sprite.s", "\nsprite_draw:", "\nsprite_draw: nop");
    CHECK(sprite.status == 1);
    CHECK(contains(sprite.err, "4 more than the expected"));
}

TEST_CASE("one changed font byte fails a sample's test") {
    const ProcessResult flame =
        run_test_with_change("flame/flame.wick.toml", "fire.inc", "%1010'0100,%1010'0000", "%1010'0100,%1010'0001");
    CHECK(flame.status == 1);
    CHECK(contains(flame.err, "iteration50.scr"));
    const ProcessResult sprite =
        run_test_with_change("sprite/sprite.wick.toml", "images.i", "glyphs 11100000", "glyphs 11000000");
    CHECK(sprite.status == 1);
    CHECK(contains(sprite.err, "iteration400.pi1"));
}
