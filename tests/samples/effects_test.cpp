// Compares the memory, screens and timing of the samples with the reference models.
#include <set>

#include "tests/harness/catch.hpp"
#include "tests/samples/models.hpp"
#include "tests/samples/sample.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// The source file, register names and key names of the walls sample for one CPU.
struct WallsVariant {
    const char* source;
    Dungeon dungeon;
    const char *column, *row, *result, *interrupt_register;
    std::array<const char*, 5> keys;  ///< up, right, down, left, build
};

WallsVariant get_walls_variant(Cpu cpu) {
    if (cpu == Cpu::z80)
        return {"walls/walls.asm", Dungeon::make_spectrum_map(), "c", "b", "a", "iff1", {"q", "p", "a", "o", "m"}};
    return {
        "walls/walls.s", Dungeon::make_st_map(), "d6", "d7", "d0.w", "sr", {"up", "right", "down", "left", "return"}};
}

Bytes render_screen(const Dungeon& dungeon, Cpu cpu) {
    return cpu == Cpu::z80 ? dungeon.render_spectrum_screen() : dungeon.render_st_screen().get_bytes();
}

}  // namespace

TEST_CASE("every flame agrees with the model for 200 iterations") {
    const std::string source = GENERATE("flame/flame.asm", "flame/flame_fast.asm");
    const int taps = GENERATE(4, 2);
    const int wind = GENERATE(0, 1, -1);
    Sample flame(source, {fmt::format("TAPS={}", taps), fmt::format("WIND={}", wind)});
    FlameModel model(taps, wind);
    flame.run_to_label("main_loop");
    for (int iteration = 1; iteration <= 200; ++iteration) {
        CAPTURE(source, taps, wind, iteration);
        const Cycles cycles = flame.run_to_label("main_loop");
        model.run_iteration();
        REQUIRE(describe_difference(flame.read_memory("flame_buffer", model.get_buffer().size()), model.get_buffer()) ==
                "none");
        REQUIRE(describe_difference(flame.read_screen(), model.render_screen()) == "none");
        // HALT ends on a multiple of 4 T-states.
        if (source == "flame/flame_fast.asm") REQUIRE(std::abs(cycles - 2 * 69888) < 4);
    }
}

TEST_CASE("the fast flame takes two frames per iteration on the 128K models") {
    const Model machine = GENERATE(Model::spectrum128, Model::plus3, Model::pentagon);
    Sample flame("flame/flame_fast.asm", {}, machine);
    FlameModel model(4, 0);
    flame.run_to_label("main_loop");
    for (int iteration = 1; iteration <= 200; ++iteration) {
        CAPTURE(to_name(machine), iteration);
        REQUIRE(std::abs(flame.run_to_label("main_loop") - 2 * flame.get_machine().get_cycles_per_frame()) < 4);
        model.run_iteration();
    }
    CHECK(describe_difference(flame.read_screen(), model.render_screen()) == "none");
}

TEST_CASE("both sprites agree with the model for two cycles of the path, on a 512 KB ST") {
    Sample plain("sprite/sprite.s", {}, {}, {.memory_kib = 512});
    Sample fast("sprite/sprite_fast.s", {}, {}, {.memory_kib = 512});
    plain.run_to_label("main_loop");
    fast.run_to_label("main_loop");
    for (int iteration = 1; iteration <= 722; ++iteration) {
        const Bitplanes expected = render_sprite_screen(iteration);
        for (Sample* sprite : {&plain, &fast}) {
            CAPTURE(iteration, sprite == &fast);
            const i64 frame = sprite->get_machine().get_frame();
            sprite->run_to_label("main_loop");
            REQUIRE(sprite->get_machine().get_frame() == frame + 1);
            REQUIRE(describe_difference(sprite->read_screen(), expected.get_bytes()) == "none");
        }
    }
}

TEST_CASE("sprite.s shifts and draws an image of 16 colours") {
    const auto get_colour = [](int x, int y) {
        return x < 12 || x > 100 || y < 7 || y > 119 ? 0 : (x * 7 + y * y) % 16;
    };
    Sample sprite("sprite/sprite.s");
    sprite.run_to_label("shift_images");
    Bitplanes image;
    for (int i = 0; i < 128 * 128; ++i) image.plot_pixel(i % 128, i / 128, get_colour(i % 128, i / 128));
    const u32 images = sprite.get_address("images");
    for (u32 i = 0; i < 128 * 64; ++i)
        sprite.get_machine().poke_byte(images + i, image.get_bytes()[i / 64 * 160 + i % 64]);

    sprite.run_to_label("main_loop");
    for (int iteration = 1; iteration <= 30; ++iteration) {
        CAPTURE(iteration);
        sprite.run_to_label("main_loop");
        const Point position = get_sprite_position(iteration);
        Bitplanes expected;
        for (int i = 0; i < 128 * 127; ++i)
            expected.plot_pixel(position.x / 2 * 2 + i % 128, position.y + i / 128, get_colour(i % 128, i / 128));
        REQUIRE(describe_difference(sprite.read_screen(), expected.get_bytes()) == "none");
    }
}

TEST_CASE("the sprite fades in steps of three frames") {
    Sample sprite("sprite/sprite.s");
    sprite.run_to_label("main_loop");
    sprite.set_key("space", true);
    sprite.run_to_label("fade_out");
    for (u32 white = 7; white-- > 0;) {
        for (int frame = 0; frame < 3; ++frame) {
            sprite.run_frames(1);
            REQUIRE((load_be16(&sprite.get_machine().encode_screen_file()[4]) & 0x777) == white * 0x111);
        }
    }
}

TEST_CASE("wall_mask returns all 256 masks, and select_tile 47 tiles, in constant time") {
    const Cpu cpu = GENERATE(Cpu::z80, Cpu::m68000);
    WallsVariant walls = get_walls_variant(cpu);
    Sample sample(walls.source);
    sample.run_to_label("main_loop");
    sample.set_value(walls.interrupt_register, cpu == Cpu::z80 ? 0 : 0x700);

    std::set<Cycles> mask_times;
    std::set<Cycles> tile_times;
    const auto call_for_cell = [&](Point cell, const char* routine, std::set<Cycles>& times) {
        sample.set_value(walls.column, cell.x);
        sample.set_value(walls.row, cell.y);
        times.insert(sample.call_routine(routine));
        return sample.get_value(walls.result);
    };

    for (int y = 0; y < walls.dungeon.get_row_count(); ++y) {
        for (int x = 0; x < walls.dungeon.get_column_count(); ++x) {
            CAPTURE(x, y);
            REQUIRE(call_for_cell({x, y}, "wall_mask", mask_times) == walls.dungeon.get_wall_mask(x, y));
            REQUIRE((call_for_cell({x, y}, "select_tile", tile_times) != 0) == walls.dungeon.is_wall(x, y));
        }
    }

    const Point middle{3, 3};
    std::set<u32> tiles;
    for (u32 mask = 0; mask < 256; ++mask) {
        for (int i = 0; i < 8; ++i) {
            const Point position{middle.x + neighbour_offsets[i].x, middle.y + neighbour_offsets[i].y};
            sample.set_value(fmt::format("cells+{}", 32 * position.y + position.x), mask >> (7 - i) & 1);
            walls.dungeon.set_wall(position.x, position.y, (mask >> (7 - i) & 1) != 0);
        }
        CAPTURE(mask);
        REQUIRE(call_for_cell(middle, "wall_mask", mask_times) == mask);
        tiles.insert(call_for_cell(middle, "select_tile", tile_times));
        sample.call_routine("draw_dungeon");
        REQUIRE(describe_difference(sample.read_screen(), render_screen(walls.dungeon, cpu)) == "none");
    }
    CHECK(tiles.size() == 47);
    CHECK(mask_times.size() == 1);
    CHECK(tile_times.size() == 1);
}

TEST_CASE("the cursor adds and removes walls along the edge of the map") {
    const Cpu cpu = GENERATE(Cpu::z80, Cpu::m68000);
    WallsVariant walls = get_walls_variant(cpu);
    Dungeon& dungeon = walls.dungeon;
    Sample sample(walls.source);
    sample.run_to_label("main_loop");
    const auto press_key = [&](const char* key) {
        for (const bool is_pressed : {true, false}) {
            sample.set_key(key, is_pressed);
            sample.run_frames(2);
        }
        CAPTURE(key, dungeon.cursor.x, dungeon.cursor.y);
        REQUIRE(describe_difference(sample.read_screen(), render_screen(dungeon, cpu)) == "none");
    };
    for (const int side : {0, 3, 2, 1, 0}) {
        for (int i = 0; i <= dungeon.get_column_count(); ++i) {
            dungeon.cursor.x =
                std::clamp(dungeon.cursor.x + neighbour_offsets[2 * side].x, 0, dungeon.get_column_count() - 1);
            dungeon.cursor.y =
                std::clamp(dungeon.cursor.y + neighbour_offsets[2 * side].y, 0, dungeon.get_row_count() - 1);
            press_key(walls.keys[side]);
            if (i % 3 != 0) continue;
            dungeon.set_wall(dungeon.cursor.x, dungeon.cursor.y, !dungeon.is_wall(dungeon.cursor.x, dungeon.cursor.y));
            press_key(walls.keys[4]);
        }
    }
}

TEST_CASE("SPACE restores the machine state and exits") {
    const std::string source = GENERATE("flame/flame.asm", "flame/flame_fast.asm", "walls/walls.asm", "sprite/sprite.s",
                                        "sprite/sprite_fast.s", "walls/walls.s");
    CAPTURE(source);
    Sample sample(source);
    const auto format_state = [&] {
        if (source.ends_with(".s")) {
            const Bytes file = sample.get_machine().encode_screen_file();
            return fmt::format("{} {} {}", to_hex(ByteView(file).first(34)),
                               sample.get_machine().get_screen_range().start, to_hex(sample.read_memory("$70", 4)));
        }
        return fmt::format("{} {} {} {} {} {} {}", to_hex(sample.read_screen()), sample.get_value("i"),
                           sample.get_value("im"), sample.get_value("iff1"), sample.get_value("iy"),
                           sample.get_value("hl'"), sample.get_machine().get_picture().get_pixel(0, 0));
    };
    const std::string before = format_state();
    sample.run_to_label("main_loop");
    sample.run_frames(10);
    REQUIRE(format_state() != before);
    sample.set_key("space", true);
    REQUIRE(sample.run_frames(40) == bench::StopReason::exited);
    CHECK(format_state() == before);
}

TEST_CASE("the expected screens of the test files match the models") {
    FlameModel flame(4, 0);
    for (int iteration = 0; iteration < 50; ++iteration) flame.run_iteration();
    CHECK(describe_difference(read_expected_screen("flame/expected/iteration50.scr"), flame.render_screen()) == "none");
    CHECK(describe_difference(read_expected_screen("sprite/expected/iteration400.pi1"),
                              render_sprite_screen(400).get_bytes()) == "none");

    for (const Cpu cpu : {Cpu::z80, Cpu::m68000}) {
        Dungeon dungeon = get_walls_variant(cpu).dungeon;
        dungeon.set_wall(6, 3, true);
        dungeon.set_wall(6, 4, false);
        dungeon.cursor = {6, 4};
        const Bytes file =
            read_expected_screen(cpu == Cpu::z80 ? "walls/expected/edited.scr" : "walls/expected/edited.pi1");
        CHECK(describe_difference(file, render_screen(dungeon, cpu)) == "none");
    }
}
