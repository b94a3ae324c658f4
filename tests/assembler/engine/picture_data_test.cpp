#include "assembler/engine/picture_converter.hpp"

#include "support/picture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::string convert_to_hex(Cpu cpu, const Picture& picture, std::string_view format) {
    return to_hex(assembler::engine::convert_png(cpu, encode_png(picture), format));
}

std::string get_conversion_error(Cpu cpu, const Picture& picture, std::string_view format) {
    return get_error_text([&] { convert_to_hex(cpu, picture, format); });
}

}  // namespace

TEST_CASE("a PNG converts to a Spectrum screen in the order of screen memory") {
    Picture picture(256, 192);
    for (u32 i = 0; i < 64; ++i) picture.get_pixel(16 + i % 8, 72 + i / 8) = make_rgb(0, 0, 0xD7);
    picture.get_pixel(17, 75) = make_rgb(0xD7, 0xD7, 0);
    picture.get_pixel(255, 191) = make_rgb(0xFF, 0, 0);

    Bytes expected(6912);
    expected[0x0B22] = 0x40;  // line 75 is in screen third 1, character row 1, pixel row 3
    expected[0x17FF] = 0x01;
    expected[0x1800 + 9 * 32 + 2] = 0x0E;  // yellow on blue
    expected[0x1AFF] = 0x42;               // bright red on black
    CHECK(assembler::engine::convert_png(Cpu::z80, encode_png(picture), "screen") == expected);
}

TEST_CASE("a PNG converts to a sprite, a mask and attributes") {
    Picture picture(16, 2, 0);
    picture.get_pixel(0, 0) = picture.get_pixel(15, 1) = make_rgb(0xFF, 0xFF, 0xFF);
    picture.get_pixel(1, 0) = make_rgb(0, 0, 0);
    CHECK(convert_to_hex(Cpu::z80, picture, "sprite") == "80000001");
    CHECK(convert_to_hex(Cpu::z80, picture, "MASK") == "3ffffffe");
    CHECK(convert_to_hex(Cpu::z80, picture, "attributes") == "4747");
}

TEST_CASE("the error names the first cell that a Spectrum cannot display") {
    Picture picture(24, 16);
    picture.get_pixel(20, 9) = make_rgb(0x80, 0x40, 0);
    CHECK(contains(get_conversion_error(Cpu::z80, picture, "sprite"), "column 2, row 1 (pixel 16,8) has #804000"));
    picture.get_pixel(8, 8) = make_rgb(0xD7, 0, 0);
    picture.get_pixel(9, 8) = make_rgb(0, 0xD7, 0);
    CHECK(contains(get_conversion_error(Cpu::z80, picture, "sprite"),
                   "column 1, row 1 (pixel 8,8) has more than two colours"));
    Picture mixed(8, 1, make_rgb(0xD7, 0, 0));
    mixed.get_pixel(0, 0) = make_rgb(0, 0xFF, 0);
    CHECK(contains(get_conversion_error(Cpu::z80, mixed, "sprite"), "mixes a bright colour"));
    CHECK(contains(get_conversion_error(Cpu::z80, mixed, "screen"), "the picture is 8 x 1"));
    CHECK(contains(get_conversion_error(Cpu::z80, Picture(9, 1), "sprite"), "[invalid-picture-size]"));
    CHECK(contains(get_conversion_error(Cpu::z80, mixed, "planes"), "[unknown-picture-format]"));
}

TEST_CASE("a PNG converts to interleaved ST bitplanes and a palette") {
    Picture picture(32, 1);
    picture.get_pixel(1, 0) = make_rgb(0xFF, 0, 0x24);
    picture.get_pixel(2, 0) = make_rgb(0, 0xE0, 0x60);
    picture.get_pixel(31, 0) = make_rgb(0x22, 0x44, 0xEE);
    CHECK(convert_to_hex(Cpu::m68000, picture, "planes") == "40002000000000000001000100000000");
    CHECK(convert_to_hex(Cpu::m68000, picture, "planes2") == "4000200000010001");
    CHECK(convert_to_hex(Cpu::m68000, picture, "palette") == "0000070100730127" + std::string(48, '0'));
    CHECK(contains(get_conversion_error(Cpu::m68000, picture, "planes1"), "pixel 2,0 is #00E060, colour 2"));

    const Picture ste(16, 1, make_rgb(0x11, 0x22, 0xFF));
    CHECK(convert_to_hex(Cpu::m68000, ste, "stepalette").starts_with("081f0000"));
    CHECK(
        contains(get_conversion_error(Cpu::m68000, ste, "palette"), "pixel 0,0 is #1122FF, which is not an ST colour"));
}
