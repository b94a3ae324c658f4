#include "bench/st/chipset/scanline.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace wick::bench::st::chipset {
namespace {

constexpr int border_bytes = 24;
constexpr int row_bytes = 208;
constexpr int group_pixels = 16;

constexpr int get_plane_count(Resolution resolution) { return 4 >> static_cast<int>(resolution); }

/// The pixel and byte ranges of a Scanline. Offsets are from the picture's left edge, before any shift.
struct ScanlineLayout {
    explicit ScanlineLayout(const Scanline& line)
        : group_bytes(2 * get_plane_count(line.resolution)),
          margin(line.resolution == Resolution::high ? 0 : border_bytes),
          first_byte(margin - line.left_byte_count),
          end_byte(margin + line.right_byte_count),
          source_offset(line.scroll - line.shift - (line.lacks_prefetch ? group_pixels : 0)) {
        if (!line.reaches_edge) end_byte = std::min(end_byte, row_bytes);
        const int first_group = std::max(first_byte, 0) / group_bytes + (line.lacks_prefetch ? 1 : 0);
        const int end_group = (end_byte + group_bytes - 1) / group_bytes;
        first_x = std::max(first_group * group_pixels + line.shift, 0);
        end_x = line.right_byte_count == 0
                    ? 0
                    : std::min(end_group * group_pixels + line.shift, get_row_width(line.resolution));
        if (line.scroll != 0) end_byte += group_bytes;
    }

    int group_bytes;
    int margin;
    int first_byte;
    int end_byte;
    int source_offset;  ///< the source pixel index minus the x coordinate at which it is displayed
    int first_x = 0;
    int end_x = 0;
};

/// Returns the planes of the four 16-pixel groups at `bytes`.
template <int PlaneCount>
std::array<u64, 4> gather_planes(const u8* bytes) {
    static_assert(std::endian::native == std::endian::little);
    std::array<u16, 4 * PlaneCount> words;
    std::memcpy(words.data(), bytes, sizeof words);
    std::array<u64, 4> planes{};
#pragma GCC unroll 4
    for (int plane = 0; plane < PlaneCount; ++plane) {
        planes[plane] =
            std::byteswap(words[plane] | u64{words[PlaneCount + plane]} << 16 |
                          u64{words[2 * PlaneCount + plane]} << 32 | u64{words[3 * PlaneCount + plane]} << 48);
    }
    return planes;
}

template <int PlaneCount>
void shift_planes(const u8* bytes, const ScanlineLayout& layout, BitPlanes& planes) {
    constexpr int word_pixels = BitPlanes::word_pixels, word_bytes = 8 * PlaneCount;
    // The offset is less than a word in either direction. A negative one is the same as a late start.
    const int shift = layout.source_offset & (word_pixels - 1);
    std::array<u64, 4> left{};
    if (layout.source_offset >= 0) left = gather_planes<PlaneCount>(std::exchange(bytes, bytes + word_bytes));
    for (int word = 0, word_count = planes.get_word_count(); word < word_count; ++word, bytes += word_bytes) {
        const std::array<u64, 4> right = gather_planes<PlaneCount>(bytes);
        const u64 mask = BitPlanes::get_mask_from(layout.first_x - word * word_pixels) &
                         ~BitPlanes::get_mask_from(layout.end_x - word * word_pixels);
#pragma GCC unroll 4
        for (int plane = 0; plane < 4; ++plane)
            planes.words[word][plane] = (left[plane] << shift | right[plane] >> 1 >> (word_pixels - 1 - shift)) & mask;
        left = right;
    }
}

/// Repeats each of the low 32 `bits`.
constexpr u64 repeat_bits(u64 bits) {
    bits &= 0xFFFFFFFF;
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return ((bits | bits << 1) & 0x5555555555555555) * 3;
}

}  // namespace

bool FetchedLine::fetch_bytes(const Scanline& line, ByteView ram) {
    line_.address = line.address;
    const bool has_same_geometry = line_ == line;
    if (!has_same_geometry) {
        const ScanlineLayout layout(line);
        const int end_byte = std::min<int>(layout.end_byte, static_cast<int>(bytes_.size()));
        line_ = line;
        first_byte_ = static_cast<u16>(layout.first_byte);
        byte_count_ = static_cast<u16>(layout.end_x <= layout.first_x ? 0 : std::max(end_byte - layout.first_byte, 0));
        bytes_.fill(0);
    }
    if (byte_count_ == 0) return !has_same_geometry;
    u8* const bytes = &bytes_[first_byte_];
    if (u64{line.address} + byte_count_ > ram.size()) [[unlikely]] {
        for (u32 i = 0; i < byte_count_; ++i) bytes[i] = line.address + i < ram.size() ? ram[line.address + i] : 0;
        return true;
    }
    if (has_same_geometry && std::memcmp(bytes, &ram[line.address], byte_count_) == 0) return false;
    std::copy_n(&ram[line.address], byte_count_, bytes);
    return true;
}

void FetchedLine::decode_planes(bool is_stretched, BitPlanes& planes) const {
    const ScanlineLayout layout(line_);
    planes.width = get_row_width(line_.resolution);
    switch (line_.resolution) {
    case Resolution::low: shift_planes<4>(bytes_.data(), layout, planes); break;
    case Resolution::medium: shift_planes<2>(bytes_.data(), layout, planes); break;
    case Resolution::high: shift_planes<1>(bytes_.data(), layout, planes); break;
    }
    if (!is_stretched) return;
    planes.width *= 2;
    for (int word = planes.get_word_count() - 1; word >= 0; --word) {
        for (int plane = 0; plane < 4; ++plane)
            planes.words[word][plane] = repeat_bits(planes.words[word / 2][plane] >> (word % 2 == 0 ? 32 : 0));
    }
}

std::optional<u32> FetchedLine::get_pixel_address(int x) const {
    const ScanlineLayout layout(line_);
    if (x < layout.first_x || x >= layout.end_x) return std::nullopt;
    const int source = x + layout.source_offset;
    const int offset = source / group_pixels * layout.group_bytes + source / 8 % 2;
    return line_.address + static_cast<u32>(std::max(offset - layout.first_byte, 0));
}

}  // namespace wick::bench::st::chipset
