#include "assembler/engine/picture_converter.hpp"

#include <algorithm>

#include "assembler/engine/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/picture.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

bool is_transparent(Colour colour) { return colour >> 24 < 0x80; }
std::array<u32, 3> get_channels(Colour colour) { return {colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF}; }
std::string format_colour(Colour colour) { return fmt::format("#{:06X}", colour & 0xFFFFFF); }

void check_width(const Picture& picture, u32 multiple) {
    if (picture.width % multiple != 0)
        fail(diag::invalid_picture_size, "the picture is {} pixels wide, not a multiple of {}", picture.width,
             multiple);
}

/// Packs `is_set(pixel_index)` into one bit per pixel, with the leftmost pixel in the most significant bit.
template <typename IsSet>
Bytes pack_bitmap(const Picture& picture, IsSet is_set) {
    Bytes bytes(picture.pixels.size() / 8);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        if (is_set(i)) bytes[i / 8] |= static_cast<u8>(0x80 >> i % 8);
    }
    return bytes;
}

Bytes make_mask(const Picture& picture) {
    return pack_bitmap(picture, [&](std::size_t i) { return is_transparent(picture.pixels[i]); });
}

constexpr u8 bright_flag = 8;

/// Returns the colour number, 0 to 7, plus `bright_flag` for a bright colour. Emulators and paint programs differ on
/// the normal level, so any level from $A0 to $E7 is accepted.
std::optional<u8> to_spectrum_colour(Colour colour) {
    if (is_transparent(colour)) return 0;
    constexpr std::array<u8, 3> weights{2, 4, 1};
    u8 number = 0;
    bool has_normal = false, has_bright = false;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const u32 level = get_channels(colour)[i];
        if (level < 0x30) continue;
        if (level < 0xA0) return std::nullopt;
        number |= weights[i];
        (level < 0xE8 ? has_normal : has_bright) = true;
    }
    if (has_normal && has_bright) return std::nullopt;
    return has_bright ? number | bright_flag : number;
}

struct SpectrumPicture {
    Bytes bitmap;
    Bytes attributes;
};

/// Converts `picture`. The higher colour number in each cell is the ink, so black and transparent pixels are always
/// paper.
SpectrumPicture to_spectrum_picture(const Picture& picture) {
    check_width(picture, 8);
    SpectrumPicture result;
    Bytes is_ink(picture.pixels.size());
    for (u32 cell_y = 0; cell_y < picture.height; cell_y += 8) {
        for (u32 cell_x = 0; cell_x < picture.width; cell_x += 8) {
            const auto fail_cell = [&](const std::string& reason) {
                fail(diag::invalid_picture_colour, "the cell at column {}, row {} (pixel {},{}) {}", cell_x / 8,
                     cell_y / 8, cell_x, cell_y, reason);
            };
            const u32 count = 8 * std::min(8U, picture.height - cell_y);
            std::array<u8, 64> cell{};
            for (u32 i = 0; i < count; ++i) {
                const Colour pixel = picture.get_pixel(cell_x + i % 8, cell_y + i / 8);
                const std::optional<u8> colour = to_spectrum_colour(pixel);
                if (!colour) fail_cell(fmt::format("has {}, which is not a Spectrum colour", format_colour(pixel)));
                cell[i] = colour.value_or(0);
            }
            const auto [lowest, ink] = std::ranges::minmax(std::span(cell).first(count));
            const u8 paper = lowest == ink ? 0 : lowest;
            for (u32 i = 0; i < count; ++i) {
                if (cell[i] != ink && cell[i] != paper) fail_cell("has more than two colours");
                is_ink[std::size_t{cell_y + i / 8} * picture.width + cell_x + i % 8] = cell[i] != paper ? 1 : 0;
            }
            if (paper != 0 && ((paper ^ ink) & bright_flag) != 0)
                fail_cell("mixes a bright colour with a normal colour");
            result.attributes.push_back(static_cast<u8>((ink & bright_flag) << 3 | (paper & 7) << 3 | (ink & 7)));
        }
    }
    result.bitmap = pack_bitmap(picture, [&](std::size_t i) { return is_ink[i] != 0; });
    return result;
}

Bytes convert_for_spectrum(const Picture& picture, const std::string& format) {
    if (format == "sprite") return to_spectrum_picture(picture).bitmap;
    if (format == "attributes") return to_spectrum_picture(picture).attributes;
    if (format == "mask") {
        check_width(picture, 8);
        return make_mask(picture);
    }
    if (format != "screen")
        fail(diag::unknown_picture_format, "unknown picture format '{}'; use screen, sprite, mask or attributes",
             format);
    if (picture.width != 256 || picture.height != 192) {
        fail(diag::invalid_picture_size, "a screen is 256 x 192 pixels, but the picture is {} x {}", picture.width,
             picture.height);
    }
    const SpectrumPicture converted = to_spectrum_picture(picture);
    Bytes screen;
    for (u32 row = 0; row < 192; ++row) {
        const u32 y = (row & 0xC0) | (row & 7) << 3 | (row >> 3 & 7);
        append(screen, ByteView(converted.bitmap).subspan(y * 32, 32));
    }
    append(screen, converted.attributes);
    return screen;
}

/// Returns the palette word for `colour`. Paint programs scale level n to any value from n in the top bits to
/// n / max_level * 255, so that whole range is accepted.
std::optional<u32> to_st_colour(Colour colour, bool is_ste) {
    if (is_transparent(colour)) return 0;
    const u32 max_level = is_ste ? 15 : 7;
    u32 word = 0;
    for (const u32 value : get_channels(colour)) {
        const u32 level = value >> (is_ste ? 4 : 5);
        if (value * max_level >= level * 255 + max_level) return std::nullopt;
        // The STE stores the least significant bit of a level in bit 3, which the ST ignores.
        word = word << 4 | (is_ste ? level >> 1 | (level & 1) << 3 : level);
    }
    return word;
}

/// Builds a palette for a PNG that has none, in the order in which the colours appear. Transparent is colour 0.
IndexedColours build_palette(const Picture& picture) {
    IndexedColours indexed;
    if (std::ranges::any_of(picture.pixels, is_transparent)) indexed.palette.push_back(0);
    for (const Colour pixel : picture.pixels) {
        const Colour colour = is_transparent(pixel) ? 0 : pixel;
        const auto index =
            static_cast<std::size_t>(std::ranges::find(indexed.palette, colour) - indexed.palette.begin());
        if (index == indexed.palette.size() && index < 0xFF) indexed.palette.push_back(colour);
        indexed.indices.push_back(static_cast<u8>(index));
    }
    return indexed;
}

template <typename Predicate>
void check_st_pixels(const Picture& picture, const IndexedColours& indexed, u32 colour_count, const char* machine,
                     Predicate is_valid_colour) {
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const Colour pixel = picture.pixels[i];
        const std::size_t x = i % picture.width, y = i / picture.width;
        if (!is_valid_colour(pixel))
            fail(diag::invalid_picture_colour, "pixel {},{} is {}, which is not an {} colour", x, y,
                 format_colour(pixel), machine);
        if (indexed.indices[i] >= colour_count) {
            fail(diag::invalid_picture_colour, "pixel {},{} is {}, colour {}, but the format has only colours 0 to {}",
                 x, y, format_colour(pixel), indexed.indices[i], colour_count - 1);
        }
    }
}

Bytes make_st_palette(const Picture& picture, IndexedColours indexed, bool is_ste) {
    check_st_pixels(picture, indexed, 16, is_ste ? "STE" : "ST",
                    [&](Colour c) { return to_st_colour(c, is_ste).has_value(); });
    indexed.palette.resize(16);
    Bytes words;
    for (const Colour colour : indexed.palette) append_be(words, to_st_colour(colour, is_ste).value_or(0), 2);
    return words;
}

Bytes make_st_planes(const Picture& picture, const IndexedColours& indexed, u32 plane_count) {
    check_width(picture, 16);
    check_st_pixels(picture, indexed, 1U << plane_count, "ST or STE",
                    [](Colour c) { return to_st_colour(c, false) || to_st_colour(c, true); });
    Bytes words(picture.pixels.size() / 8 * plane_count);
    for (u32 plane = 0; plane < plane_count; ++plane) {
        const Bytes bits = pack_bitmap(picture, [&](std::size_t i) { return (indexed.indices[i] >> plane & 1) != 0; });
        for (std::size_t i = 0; i < bits.size(); ++i) words[(i / 2 * plane_count + plane) * 2 + i % 2] = bits[i];
    }
    return words;
}

Bytes convert_for_st(const Picture& picture, IndexedColours indexed, const std::string& format) {
    if (format == "mask") {
        check_width(picture, 16);
        return make_mask(picture);
    }
    if (indexed.palette.empty()) indexed = build_palette(picture);
    if (format == "palette" || format == "stepalette") return make_st_palette(picture, indexed, format == "stepalette");
    for (u32 plane_count = 1; plane_count <= 4; ++plane_count) {
        if (format == fmt::format("planes{}", plane_count)) return make_st_planes(picture, indexed, plane_count);
    }
    if (format != "planes")
        fail(diag::unknown_picture_format,
             "unknown picture format '{}'; use planes, planes1 to planes4, mask, palette or stepalette", format);
    return make_st_planes(picture, indexed, 4);
}

}  // namespace

Bytes convert_png(Cpu cpu, ByteView png, std::string_view format) {
    if (cpu == Cpu::z80) return convert_for_spectrum(decode_png(png), to_lower(format));
    IndexedColours indexed;
    const Picture picture = decode_png(png, &indexed);
    return convert_for_st(picture, std::move(indexed), to_lower(format));
}

}  // namespace wick::assembler::engine
