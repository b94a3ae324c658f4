// Makes the Line-A, AES and VDI calls under the built-in TOS and under EmuTOS, with the same random arguments.
#include <random>

#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr std::string_view graphics_source = R"(
    movea.l 4(sp),a0 | lea stack,sp | pea $4000 | pea (a0) | pea $4a0000 | trap #1 | dc.w $a00a,$a000 | bra.s done
    put: dc.w $a001 | bra.s done | get: dc.w $a002 | bra.s done | line: dc.w $a003 | bra.s done
    row: dc.w $a004 | bra.s done | rectangle: dc.w $a005 | bra.s done
    polygon: dc.w $a006 | bra.s done | blit: lea pattern,a6 | dc.w $a007 | bra.s done | raster: dc.w $a00e | bra.s done
    undraw: lea saved,a2 | dc.w $a00c | bra.s done
    sprite: movem.w points,d0-d1 | lea pattern,a0 | lea saved,a2 | dc.w $a00d | bra.s done
    aes: move.l #aes_block,d1 | move.w #200,d0 | trap #2 | bra.s done
    vdi: move.l #vdi_block,d1 | moveq #115,d0 | trap #2
    done: bra.s done
    aes_block: dc.l control,global,input,output,points,point_output
    vdi_block: dc.l control,input,points,output,point_output
    bss | control: ds.w 16 | input: ds.w 64 | points: ds.w 512 | output: ds.w 48 | point_output: ds.w 16
    global: ds.w 16 | pattern: ds.w 64 | forms: ds.w 20 | saved: ds.b 266 | ds.b 4096 | stack: ds.w 1)";

/// A machine whose program has read the address of the Line-A variables.
struct GraphicsMachine {
    GraphicsMachine(Bytes rom, u8 resolution)
        : st(graphics_source, StFixture::booted,
             {.model = Model::st, .rom = std::move(rom), .resolution = resolution}) {
        st->set_breakpoint(st.get_address("done"), true);
        REQUIRE(st.run_frames(10) == bench::StopReason::breakpoint);
        variables = st.get_register("a0");
    }

    void write_words(u32 address, const std::vector<u32>& words) {
        Bytes bytes;
        for (const u32 word : words) append_be(bytes, word, 2);
        st.write_bytes(address, bytes);
    }

    /// Runs from `label` with the interrupt mask `mask`, and returns the cycles taken.
    Cycles run_call(std::string_view label, u32 mask = 7) {
        st.set_register("sr", mask << 8);
        st.set_register("pc", st.get_address(label));
        const Cycles start = st->get_clock();
        const bench::StopReason stop = st.run_frames(100);
        INFO(st->get_crash_reason());
        REQUIRE(stop == bench::StopReason::breakpoint);
        return st->get_clock() - start;
    }

    Bytes read_screen() { return st.read_bytes(st.read_long(0x44E), 32'000); }

    StFixture st;
    u32 variables = 0;
};

/// Makes each call under both the built-in TOS and EmuTOS, whose screens start with the same noise.
struct GraphicsComparison {
    GraphicsComparison(const Path& rom, u8 resolution)
        : machines{GraphicsMachine({}, resolution), GraphicsMachine(read_file(rom), resolution)},
          plane_count(4U >> resolution),
          random(resolution + 1U) {
        Bytes noise(32'000);
        for (u8& byte : noise) byte = static_cast<u8>(get_random(256));
        for (GraphicsMachine& machine : machines) {
            machine.st.write_bytes(machine.st.read_long(0x44E), noise);
            machine.st.write_bytes(machine.st.get_address("pattern"), ByteView(noise).first(128));
            machine.st.write_bytes(bitmap, noise);
        }
    }

    u32 get_random(u32 limit) { return static_cast<u32>(random() >> 8) % limit; }
    /// Returns the coordinates of `count` points that are at most `margin` pixels outside a 320 x 200 screen.
    std::vector<u32> make_points(u32 count, u32 margin = 0) {
        std::vector<u32> words(std::size_t{2} * count);
        for (u32 i = 0; i < words.size(); ++i) words[i] = get_random((i % 2 == 0 ? 320 : 200) + 2 * margin) - margin;
        return words;
    }

    void write_words(std::string_view label, const std::vector<u32>& words) {
        for (GraphicsMachine& machine : machines) machine.write_words(machine.st.get_address(label), words);
    }
    void write_variables(u32 offset, const std::vector<u32>& words) {
        for (GraphicsMachine& machine : machines) machine.write_words(machine.variables + offset, words);
    }
    /// Stores the address of `label` at `offset` in the Line-A variables.
    void set_pointer(u32 offset, std::string_view label) {
        for (GraphicsMachine& machine : machines) {
            const u32 address = machine.st.get_address(label);
            machine.write_words(machine.variables + offset, {address >> 16, address});
        }
    }
    /// Points CONTRL at two forms: the screen or `bitmap` with `source_plane_count` planes, and the screen.
    void set_forms(u32 source_plane_count) {
        const u32 source = source_plane_count == 0 ? 0 : bitmap;
        write_words("forms", {source >> 16, source, 320, 200, 20, 0, source_plane_count, 0, 0, 0, 0, 0});
        for (GraphicsMachine& machine : machines) {
            const u32 forms = machine.st.get_address("forms");
            machine.write_words(machine.st.get_address("control") + 14,
                                {forms >> 16, forms, (forms + 20) >> 16, forms + 20});
        }
    }

    void compare_drawing(std::string_view label, u32 mask = 7) {
        const Cycles built_in_cycles = machines[0].run_call(label, mask),
                     real_cycles = machines[1].run_call(label, mask);
        INFO(label << " with the points "
                   << to_hex(machines[0].st.read_bytes(machines[0].st.get_address("points"), 16)));
        REQUIRE((machines[0].read_screen() == machines[1].read_screen()));
        CHECK(built_in_cycles >= real_cycles);
        CHECK(built_in_cycles < 4 * real_cycles + 10'000);
    }

    /// Makes the VDI call `function` on the first virtual workstation.
    void compare_vdi_call(u32 function, const std::vector<u32>& integers, const std::vector<u32>& points = {},
                          u32 subfunction = 0) {
        INFO("VDI function " << function << "." << subfunction << " with " << (integers.empty() ? 0 : integers[0]));
        write_words("control", {function, static_cast<u32>(points.size() / 2), 0, static_cast<u32>(integers.size()), 0,
                                subfunction, function == 100 ? 1U : 2U});
        write_words("input", integers);
        write_words("points", points);
        compare_drawing("vdi");
    }

    static constexpr u32 bitmap = 0x80000;
    std::array<GraphicsMachine, 2> machines;
    u32 plane_count;
    std::minstd_rand random;
};

}  // namespace

TEST_CASE("Line-A draws a pixel and a clipped rectangle through the desktop's arrays") {
    GraphicsMachine machine({}, 0);
    machine.write_words(machine.st.read_long(machine.variables + 8), {5});
    machine.write_words(machine.st.read_long(machine.variables + 12), {17, 1});
    machine.run_call("put");
    CHECK(to_hex(ByteView(machine.read_screen()).subspan(168, 8)) == "4000000040000000");
    machine.run_call("get");
    CHECK(machine.st.get_register("d0") == 5);
    // Colour 2 in replace mode from 0,0 to 99,99, clipped to 4,0 to 19,0.
    machine.write_words(machine.variables + 24, {0, 1, 0, 0, 0, 0, 0, 0, 0, 99, 99, 0, 0, 0, 0, 1, 4, 0, 19, 0});
    machine.run_call("rectangle");
    CHECK(to_hex(ByteView(machine.read_screen()).first(16)) == "00000fff000000000000f00000000000");
    CHECK(machine.read_screen()[162] == 0);
}

TEST_CASE("Line-A draws the same pixels as in EmuTOS, and takes at least as long") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    GraphicsComparison tos(*rom, GENERATE(u8{0}, u8{1}, u8{2}));
    auto& machines = tos.machines;
    const auto get_random = [&](u32 limit) { return tos.get_random(limit); };
    for (u32 i = 0; i < 150; ++i) {
        const std::string_view label = std::array{"line", "put", "row", "line", "get", "rectangle"}[i % 6];
        u32 x1 = get_random(320), x2 = i % 7 == 0 ? x1 : get_random(320);
        u32 y1 = get_random(200), y2 = i % 5 == 0 ? y1 : get_random(200);
        if (label != "line") std::tie(x1, x2) = std::minmax({x1, x2});
        if (label != "line") std::tie(y1, y2) = std::minmax({y1, y2});
        const std::vector<u32> attributes{get_random(2), get_random(2),       get_random(2), get_random(2),
                                          get_random(2), get_random(0x10000), get_random(4)};
        const std::vector<u32> filling{
            (1U << get_random(5)) - 1, get_random(2), get_random(2), x1 + (x2 - x1) / 3, 0, 319, y1 + (y2 - y1) / 2};
        std::vector<Cycles> cycles;
        for (GraphicsMachine& machine : machines) {
            const u32 input = machine.st.get_address("input"), pattern = machine.st.get_address("pattern");
            machine.write_words(input, {i % 16, x1, y1});
            machine.write_words(machine.variables + 8, {input >> 16, input, input >> 16, input + 2});
            machine.write_words(machine.variables + 24, attributes);
            machine.write_words(machine.variables + 38, {x1, y1, x2, y2, pattern >> 16, pattern});
            machine.write_words(machine.variables + 50, filling);
            cycles.push_back(machine.run_call(label));
        }
        INFO(fmt::format("call {}: {} from {},{} to {},{} in mode {}", i, label, x1, y1, x2, y2, attributes.back()));
        REQUIRE((machines[0].read_screen() == machines[1].read_screen()));
        CHECK(to_hex(machines[0].st.read_bytes(machines[0].variables + 34, 12)) ==
              to_hex(machines[1].st.read_bytes(machines[1].variables + 34, 12)));
        if (label == "get") CHECK(machines[0].st.get_register("d0") == machines[1].st.get_register("d0"));
        CHECK(cycles[0] >= cycles[1]);
        CHECK(cycles[0] < 4 * cycles[1]);
    }
}

TEST_CASE("Line-A's polygons, blits and sprites are those of EmuTOS") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    GraphicsComparison tos(*rom, GENERATE(u8{0}, u8{1}, u8{2}));
    tos.set_pointer(4, "control");
    tos.set_pointer(8, "input");
    tos.set_pointer(12, "points");
    tos.set_pointer(46, "pattern");
    for (u32 i = 0; i < 32; ++i) {
        INFO("round " << i);
        std::vector<u32> outline = tos.make_points(5);
        outline.insert(outline.end(), {outline[0], outline[1]});
        tos.write_words("control", {0, 5});
        tos.write_words("points", outline);
        tos.write_variables(24, {i & 1, i & 2, i & 4, i & 8, 0, 0, i / 3 % 4, 0, tos.get_random(100) + 50});
        tos.write_variables(50, {7, 0, i % 2, 90, 0, 200, 199});
        tos.compare_drawing("polygon");

        const bool is_transparent = i % 3 == 0;
        const u32 x = tos.get_random(200), y = tos.get_random(100), width = 1 + tos.get_random(100);
        const u32 height = 1 + tos.get_random(20), to_x = i % 4 == 1 ? x + 5 : tos.get_random(200);
        const u32 to_y = i % 4 == 1 ? y + i % 8 / 4 : tos.get_random(100);
        tos.set_forms(is_transparent ? 1 : i % 2 == 0 ? tos.plane_count : 0);
        tos.write_variables(116, {is_transparent ? 1U : 0U});
        tos.write_words("input", {is_transparent ? 1 + i % 4 : i % 16, tos.get_random(16), tos.get_random(16)});
        tos.write_words("points",
                        {x, y, x + width - 1, y + height - 1, to_x, to_y, to_x + width - 1, to_y + height - 1});
        tos.compare_drawing("raster");

        const u32 screen = tos.machines[0].st.read_long(0x44E), stride = 2 * tos.plane_count;
        tos.write_words("pattern", {width,
                                    height,
                                    tos.plane_count,
                                    tos.get_random(16),
                                    tos.get_random(16),
                                    tos.get_random(0x10000) & 0x0F0F,
                                    tos.get_random(0x10000) & 0x0F0F,
                                    to_x,
                                    to_y,
                                    tos.bitmap >> 16,
                                    tos.bitmap,
                                    stride,
                                    160,
                                    2 * (i % 2),
                                    x,
                                    y,
                                    screen >> 16,
                                    screen,
                                    stride,
                                    tos.plane_count == 1 ? 80U : 160U,
                                    2,
                                    0,
                                    0});
        tos.compare_drawing("blit");

        std::vector<u32> sprite{tos.get_random(16), tos.get_random(16), 1, tos.get_random(16), tos.get_random(16)};
        while (sprite.size() < 37) sprite.push_back(tos.get_random(0x10000));
        tos.write_words("pattern", sprite);
        tos.write_words("points", {std::array{x, 2U, 317U}[i % 3], std::array{y, y, 1U, 198U}[i % 4]});
        tos.compare_drawing("sprite");
        if (i % 5 != 0) tos.compare_drawing("undraw");
    }
}

TEST_CASE("The VDI draws the same shapes as in EmuTOS") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    GraphicsComparison tos(*rom, GENERATE(u8{0}, u8{1}, u8{2}));
    tos.compare_vdi_call(100, {1, 1, 1, 1, 1, 1, 1, 2, 3, 1, 2});
    tos.compare_vdi_call(114, {}, tos.make_points(2));
    tos.compare_vdi_call(112, tos.make_points(8 * tos.plane_count));
    for (u32 i = 0; i < 21; ++i) {
        INFO("round " << i);
        const u32 margin = i % 3 == 0 ? 30 : 0;
        tos.compare_vdi_call(129, {margin}, {20, 10, 300, 180});
        tos.compare_vdi_call(32, {1 + tos.get_random(4)});
        for (const u32 function : {17U, 25U}) tos.compare_vdi_call(function, {tos.get_random(16)});
        tos.compare_vdi_call(15, {i % 2 == 0 ? 1U : 7U});
        tos.compare_vdi_call(113, {tos.get_random(0x10000)});
        tos.compare_vdi_call(23, {std::array{2U, 0U, 1U, 2U, 4U}[i % 5]});
        if (i % 10 == 9) tos.compare_vdi_call(112, tos.make_points(8 * tos.plane_count));
        tos.compare_vdi_call(24, {1 + i % 8});
        tos.compare_vdi_call(104, {tos.get_random(2)});
        tos.compare_vdi_call(6, {}, tos.make_points(4, margin));
        tos.compare_vdi_call(9, {}, tos.make_points(5, margin));
        const u32 primitive = 1 + i % 7, radius = tos.get_random(margin != 0 ? 200 : 90);
        tos.compare_vdi_call(11, {tos.get_random(3600), tos.get_random(3600)},
                             {160, 100, radius, tos.get_random(90), radius, 0, radius, 0}, primitive);
        tos.set_forms(i % 2 == 0 ? 1 : tos.plane_count);
        tos.compare_vdi_call(i % 2 == 0 ? 121 : 109, {1 + i / 2 % 4, i % 16, 3}, {i, 9, 70, 30, 9, i, 79 - i, 21 + i});
    }
    tos.compare_vdi_call(3, {});
}

TEST_CASE("The mouse moves the Line-A position, within the screen") {
    GraphicsMachine machine({}, 0);
    machine.st->set_breakpoint(machine.st.get_address("done"), false);
    machine.st->move_mouse({30, -120});
    machine.st.run_frames(5);
    CHECK(to_hex(machine.st.read_bytes(machine.variables - 602, 4)) == "00bd0000");
}

TEST_CASE("The AES and VDI calls that set up a program return what they do in EmuTOS") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const u8 resolution = GENERATE(u8{0}, u8{1}, u8{2});
    std::array machines{GraphicsMachine({}, resolution), GraphicsMachine(read_file(*rom), resolution)};
    const auto compare_call = [&](std::string_view layer, const std::vector<u32>& control, u32 argument) {
        INFO(layer << " function " << control[0] << " with " << argument);
        std::vector<std::string> results;
        std::vector<Cycles> cycles;
        for (GraphicsMachine& machine : machines) {
            machine.write_words(machine.st.get_address("control"), control);
            machine.write_words(machine.st.get_address("input"), {argument, argument, 1, 1, 1, 1, 1, 1, 1, 1, 2});
            machine.write_words(machine.st.get_address("points"), {argument, argument, argument, argument});
            machine.st.write_bytes(machine.st.get_address("output"), Bytes(128));
            cycles.push_back(machine.run_call(layer, 3));
            results.push_back(to_hex(machine.st.read_bytes(machine.st.get_address("control"), 14)) + " " +
                              to_hex(machine.st.read_bytes(machine.st.get_address("output"), 128)));
        }
        CHECK(results[0] == results[1]);
        CHECK(cycles[0] >= cycles[1]);
    };
    compare_call("aes", {10, 0, 1, 0, 0}, 0);
    compare_call("aes", {77, 0, 5, 0, 0}, 0);
    compare_call("aes", {78, 1, 1, 1, 0}, 256);
    for (const u32 mode : {1U, 0U}) compare_call("aes", {107, 1, 1, 0, 0}, mode);
    compare_call("vdi", {100, 0, 0, 11, 0, 0, 1}, 1);
    compare_call("vdi", {38, 0, 0, 0, 0, 0, 2}, 0);
    for (const u32 function : {102U, 105U, 124U, 128U}) {
        for (const u32 argument : {0U, 1U}) compare_call("vdi", {function, 1, 0, 1, 0, 0, 2}, argument);
    }
    for (const u32 function :
         {13U, 15U, 16U, 17U, 18U, 19U, 20U, 22U, 24U, 23U, 25U, 32U, 39U, 104U, 106U, 108U, 129U}) {
        for (const u32 argument : {0U, 1U, 2U, 4U, 6U, 7U, 16U, 30U, 1000U})
            compare_call("vdi", {function, 2, 0, 2, 0, 0, 2}, argument);
    }
    compare_call("vdi", {38, 0, 0, 0, 0, 0, 2}, 0);
    compare_call("vdi", {101, 0, 0, 0, 0, 0, 2}, 0);
    compare_call("aes", {19, 0, 1, 0, 0}, 0);
}

}  // namespace wick::test
