#include "bench/st/chipset/row_hash.hpp"

#include <algorithm>

namespace wick::bench::st::chipset {
namespace {

constexpr auto word_keys = [] {
    std::array<u64, BitPlanes::max_word_count> keys{};
    // The arguments differ from every colour's.
    for (std::size_t word = 0; word < keys.size(); ++word) keys[word] = mix_bits(0x10000 + word) | 1;
    return keys;
}();

/// Returns the pixels whose bits in two planes equal the low two bits of `index`.
constexpr u64 match_planes(u64 low_plane, u64 high_plane, unsigned index) {
    return (low_plane ^ (u64{index & 1} - 1)) & (high_plane ^ (u64{index >> 1 & 1} - 1));
}

u64 get_row_mask(const BitPlanes& planes, int word) {
    return ~BitPlanes::get_mask_from(planes.width - word * BitPlanes::word_pixels);
}

}  // namespace

void RowKeySums::compute_sums(const FetchedLine& line, bool is_stretched) {
    line.decode_planes(is_stretched, planes_);
    sums_.fill(0);
    for (int word = 0, word_count = planes_.get_word_count(); word < word_count; ++word) {
        const auto [plane0, plane1, plane2, plane3] = planes_.words[word];
        const u64 row_mask = get_row_mask(planes_, word), key = word_keys[word];
        if ((plane0 | plane1 | plane2 | plane3) == 0) {
            sums_[0] += RowHash{row_mask} * key;
            continue;
        }
#pragma GCC unroll 16
        for (unsigned index = 0; index < 16; ++index) {
            const u64 pixels = match_planes(plane0, plane1, index) & match_planes(plane2, plane3, index >> 2);
            sums_[index] += RowHash{index == 0 ? pixels & row_mask : pixels} * key;
        }
    }
}

RowHash RowKeySums::sum_keys_from(int x, unsigned index) const {
    if (x <= 0) return sums_[index];
    RowHash sum = 0;
    for (int word = x / BitPlanes::word_pixels, word_count = planes_.get_word_count(); word < word_count; ++word) {
        const auto [plane0, plane1, plane2, plane3] = planes_.words[word];
        const u64 pixels = match_planes(plane0, plane1, index) & match_planes(plane2, plane3, index >> 2) &
                           BitPlanes::get_mask_from(x - word * BitPlanes::word_pixels) & get_row_mask(planes_, word);
        sum += RowHash{pixels} * word_keys[word];
    }
    return sum;
}

}  // namespace wick::bench::st::chipset
