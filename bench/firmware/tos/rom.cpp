// Completes the assembled ROM image with the font bitmaps and the version number.
#include "bench/firmware/tos/rom.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u32 character_count = 256;

/// Returns pixel row `row` of `character`. `font` has only printable ASCII; other characters are drawn as a box.
u8 get_font_row(const u8* font, u32 character, u32 row) {
    if (character == 0) return 0;
    if (character < ' ' || character > '~') return row == 1 || row == 6 ? 0x7C : row > 1 && row < 6 ? 0x44 : 0;
    return font[8 * (character - ' ') + row];
}

}  // namespace

const Rom& Rom::get_instance() {
    static const Rom rom;
    return rom;
}

Rom::Rom() : ste_image(get_built_in_tos().bytes.begin(), get_built_in_tos().bytes.end()) {
    const auto get_pointer = [&](u32 address) { return &ste_image[address - get_built_in_tos().origin]; };
    u8* const offsets = get_pointer(find_label("font_offsets"));
    for (u32 character = 0; character <= character_count; ++character)
        store_be(offsets + 2 * character, 8 * character, 2);
    const u8* const font = get_pointer(find_label("font"));
    u8* const small = get_pointer(small_bitmap);
    u8* const large = get_pointer(large_bitmap);
    for (u32 row = 0; row < 8; ++row) {
        for (u32 character = 0; character < character_count; ++character)
            small[row * character_count + character] = get_font_row(font, character, row);
    }
    for (u32 row = 0; row < 16; ++row)
        std::copy_n(small + row / 2 * character_count, character_count, large + row * character_count);
    for (u32 address = get_built_in_tos().origin; address < end_of_code; address += 2) {
        if (load_be16(get_pointer(address)) == host_routine_marker) host_routine_addresses.push_back(address);
    }
    st_image = ste_image;
    store_be(&st_image[2], 0x0104, 2);
}

u8 Rom::get_glyph_row(u8 character, u32 height, u32 row) const {
    return ste_image[(height == 8 ? small_bitmap : large_bitmap) - get_built_in_tos().origin + row * character_count +
                     character];
}

}  // namespace wick::bench::firmware::tos
