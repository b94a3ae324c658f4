// Hashes a row of pixels without rendering it.
//
// The hash is the sum, modulo 2^128, of `key(x) * key(colour)` over the pixels, so it depends only on the picture.
// Pixel x has the key of its word of 64 pixels, times the value of its bit in that word. One multiplication therefore
// sums the keys of all of a word's pixels that have one palette index, and those sums do not depend on the palette. The
// keys are part of the format of `every_frame` files.
#pragma once

#include "bench/st/chipset/scanline.hpp"
#include "support/stable_hash.hpp"

namespace wick::bench::st::chipset {

__extension__ using RowHash = unsigned __int128;

/// The key of each palette entry's colour.
using ColourKeys = std::array<u64, 16>;
constexpr u64 get_colour_key(u16 colour) { return mix_bits(colour); }

/// The sum of the pixel keys for each palette index of a row.
class RowKeySums {
public:
    void compute_sums(const FetchedLine& line, bool is_stretched);

    /// Returns the hash of the row, if the palette does not change during it.
    RowHash compute_hash(const ColourKeys& colour_keys) const {
        RowHash hash = 0;
#pragma GCC unroll 16
        for (std::size_t index = 0; index < sums_.size(); ++index) hash += sums_[index] * colour_keys[index];
        return hash;
    }
    /// Returns the sum of the keys of the pixels at or after `x` that have the palette index `index`.
    RowHash sum_keys_from(int x, unsigned index) const;

private:
    std::array<RowHash, 16> sums_;
    BitPlanes planes_;
};

}  // namespace wick::bench::st::chipset
