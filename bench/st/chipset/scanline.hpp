// The geometry of a displayed line, and its conversion from screen memory to bit planes.
#pragma once

#include <array>
#include <optional>

#include "bench/st/chipset/line_shape.hpp"

namespace wick::bench::st::chipset {

/// Maps one line of screen memory to the monitor, whose left border is 24 bytes wide.
struct Scanline {
    u32 address = 0;
    i16 left_byte_count = 0;      ///< the bytes fetched within the left border
    i16 right_byte_count = 0;     ///< the bytes fetched after the left border; 0 for an empty line
    i8 shift = 0;                 ///< the offset of the whole line to the right, in pixels
    u8 scroll = 0;                ///< the STE's fine scroll to the left, in pixels
    bool lacks_prefetch = false;  ///< scrolled without the extra fetch, so the first 16 pixels are border
    bool reaches_edge = false;    ///< if false, a shift to the left leaves a gap on the right, as in Hatari
    Resolution resolution = Resolution::low;

    bool operator==(const Scanline&) const = default;
};

/// Returns the pixel count of a row, with its borders.
constexpr int get_row_width(Resolution resolution) {
    return resolution == Resolution::low ? 416 : resolution == Resolution::medium ? 832 : 640;
}

/// The palette indices of a row's pixels. Each word has one bit of 64 indices, with the leftmost pixel in bit 63.
struct BitPlanes {
    static constexpr int word_pixels = 64;
    static constexpr int max_word_count = get_row_width(Resolution::medium) / word_pixels;

    /// Returns the bits of a word whose pixels are at or after its pixel `x`, which may be outside the word.
    static constexpr u64 get_mask_from(int x) { return x <= 0 ? ~u64{0} : x < word_pixels ? ~u64{0} >> x : 0; }
    int get_word_count() const { return (width + word_pixels - 1) / word_pixels; }

    int width = 0;
    std::array<std::array<u64, 4>, max_word_count> words;  ///< the first `get_word_count()`, each for the four planes
};

/// A Scanline with the bytes that it fetched.
class FetchedLine {
public:
    /// Copies the bytes of `line` from `ram`. Returns false if they and the geometry are the same as before.
    bool fetch_bytes(const Scanline& line, ByteView ram);
    /// Replaces the byte that was fetched from `address`, if there is one.
    void replace_byte(u32 address, u8 value) {
        if (address - line_.address < byte_count_) bytes_[first_byte_ + address - line_.address] = value;
    }

    Resolution get_resolution() const { return line_.resolution; }
    /// Fills `planes`. If `is_stretched` is set, each pixel is repeated.
    void decode_planes(bool is_stretched, BitPlanes& planes) const;
    /// Returns the address of the first byte that determines pixel `x`, or nullopt in the border.
    std::optional<u32> get_pixel_address(int x) const;

private:
    Scanline line_;
    u16 first_byte_ = 0;
    u16 byte_count_ = 0;
    std::array<u8, 256> bytes_{};  ///< from the picture's left edge; zero outside the fetched range
};

}  // namespace wick::bench::st::chipset
