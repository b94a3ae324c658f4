#pragma once

#include <vector>

#include "support/bytes.hpp"

namespace wick {

/// 0xAARRGGBB
using Colour = u32;
constexpr Colour make_rgb(u32 red, u32 green, u32 blue) { return 0xFF000000 | red << 16 | green << 8 | blue; }

struct Picture {
    u32 width = 0;
    u32 height = 0;
    std::vector<Colour> pixels;  ///< in row-major order

    Picture() = default;
    Picture(u32 columns, u32 rows, Colour fill = make_rgb(0, 0, 0))
        : width(columns), height(rows), pixels(std::size_t{columns} * rows, fill) {}

    Colour& get_pixel(u32 x, u32 y) { return pixels[std::size_t{y} * width + x]; }
    Colour get_pixel(u32 x, u32 y) const { return pixels[std::size_t{y} * width + x]; }
    bool operator==(const Picture&) const = default;
};

/// The palette of an indexed-colour PNG, and the palette index of each pixel.
struct IndexedColours {
    std::vector<Colour> palette;
    Bytes indices;
};

Bytes encode_png(const Picture& picture);
/// Fills `indexed` if the PNG has a palette. Throws Error if `png` is malformed or exceeds `limits::picture_pixels`.
Picture decode_png(ByteView png, IndexedColours* indexed = nullptr);

}  // namespace wick
