// Converts fetched lines and timed palette writes to pixels, or to a hash of those pixels.
#include "bench/st/chipset/monitor.hpp"

#include <algorithm>

namespace wick::bench::st::chipset {
namespace {

/// Expands each of the 8 `bits` into one byte. Bit 7 becomes the least significant byte.
constexpr u64 expand_bits(u8 bits) { return (bits * 0x8040201008040201 >> 7) & 0x0101010101010101; }

using PixelIndices = std::array<u8, std::size_t{BitPlanes::max_word_count} * BitPlanes::word_pixels>;

void convert_to_indices(const BitPlanes& planes, PixelIndices& indices) {
    for (int x = 0; x < planes.width; x += 8) {
        const std::array<u64, 4>& words = planes.words[x / BitPlanes::word_pixels];
        u64 pixels = 0;
#pragma GCC unroll 4
        for (int plane = 0; plane < 4; ++plane)
            pixels |= expand_bits(static_cast<u8>(words[plane] >> (56 - x % BitPlanes::word_pixels))) << plane;
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) indices[x + i] = static_cast<u8>(pixels >> 8 * i);
    }
}

constexpr Colour to_colour(u16 value) {
    const auto to_intensity = [](unsigned nibble) { return ((nibble & 7) << 1 | (nibble >> 3 & 1)) * 0x11; };
    return make_rgb(to_intensity(value >> 8), to_intensity(value >> 4), to_intensity(value));
}

/// The monochrome output uses only bit 0 of colour 0, which inverts the picture.
constexpr u16 get_monochrome_colour(u16 colour_0, unsigned index) { return ((colour_0 ^ index) & 1) != 0 ? 0xFFF : 0; }

}  // namespace

int Monitor::Frame::get_width() const {
    return get_row_width(is_monochrome ? Resolution::high : is_double_size ? Resolution::medium : Resolution::low);
}

int Monitor::Frame::get_change_x(const PaletteChange& change, const Row& row) const {
    const int cycles = change.cycle - first_cycle;
    const int x = row.line.get_resolution() != Resolution::low ? 2 * cycles + 3 : is_double_size ? 2 * cycles : cycles;
    return std::min(x, get_width());
}

void Monitor::begin_frame(bool is_monochrome, int first_cycle, const Palette& palette) {
    Frame& frame = current_frame_;
    frame.is_monochrome = is_monochrome;
    frame.is_double_size = false;
    frame.first_cycle = first_cycle;
    frame.initial_palette = palette;
    if (is_monochrome)
        frame.initial_palette = {get_monochrome_colour(palette[0], 0), get_monochrome_colour(palette[0], 1)};
    frame.palette_changes.clear();
    overwritten_bytes_.clear();
    frame.rows.resize(get_row_count(is_monochrome));
    remaining_row_count_ = frame.rows.size();
    is_drawing_ = true;
}

void Monitor::change_colour(int cycle, unsigned index, u16 colour) {
    std::vector<PaletteChange>& changes = current_frame_.palette_changes;
    if (!current_frame_.is_monochrome) {
        changes.emplace_back() = {cycle, static_cast<u16>(index), colour};
    } else if (index == 0) {
        changes.push_back({cycle, 0, get_monochrome_colour(colour, 0)});
        changes.push_back({cycle, 1, get_monochrome_colour(colour, 1)});
    }
}

void Monitor::draw_line(const Scanline& line, ByteView ram) {
    Row& row = current_frame_.rows[current_frame_.rows.size() - remaining_row_count_--];
    if (row.line.fetch_bytes(line, ram)) row.summed_width = 0;
    for (; !overwritten_bytes_.empty(); overwritten_bytes_.pop_back()) {
        row.line.replace_byte(overwritten_bytes_.back().first, overwritten_bytes_.back().second);
        row.summed_width = 0;
    }
    row.change_end = current_frame_.palette_changes.size();
    current_frame_.is_double_size |= line.resolution == Resolution::medium;
}

void Monitor::end_frame() {
    if (!is_drawing_) return;
    while (is_drawing())
        draw_line({.resolution = current_frame_.is_monochrome ? Resolution::high : Resolution::low}, {});
    std::swap(current_frame_, finished_frame_);
    is_drawing_ = false;
}

Picture Monitor::render_picture() const {
    const Frame& frame = finished_frame_;
    const int width = frame.get_width();
    Picture picture(width, static_cast<u32>(frame.rows.size()) * (frame.is_double_size ? 2 : 1));
    std::array<Colour, 16> colours;
    std::ranges::transform(frame.initial_palette, colours.begin(), to_colour);
    Colour* pixels = picture.pixels.data();
    BitPlanes planes;
    PixelIndices indices;
    for (std::size_t change_index = 0; const Row& row : frame.rows) {
        row.line.decode_planes(frame.is_stretched(row), planes);
        convert_to_indices(planes, indices);
        int x = 0;
        const auto paint_until = [&](int end) {
            for (; x < end; ++x) pixels[x] = colours[indices[x]];
        };
        for (; change_index < row.change_end; ++change_index) {
            const PaletteChange& change = frame.palette_changes[change_index];
            paint_until(frame.get_change_x(change, row));
            colours[change.index] = to_colour(change.colour);
        }
        paint_until(width);
        pixels = frame.is_double_size ? std::copy_n(pixels, width, pixels + width) : pixels + width;
    }
    return picture;
}

u64 Monitor::hash_picture() const {
    const Frame& frame = finished_frame_;
    const int width = frame.get_width();
    frame.key_sums.resize(frame.rows.size());
    ColourKeys keys;
    std::ranges::transform(frame.initial_palette, keys.begin(), get_colour_key);
    std::array<RowHash, get_row_count(/*is_monochrome=*/true)> row_hashes;
    for (std::size_t y = 0, change_index = 0; y < frame.rows.size(); ++y) {
        const Row& row = frame.rows[y];
        RowKeySums& sums = frame.key_sums[y];
        if (std::exchange(row.summed_width, width) != width) sums.compute_sums(row.line, frame.is_stretched(row));
        RowHash hash = sums.compute_hash(keys);
        for (int x = 0; change_index < row.change_end; ++change_index) {
            const PaletteChange& change = frame.palette_changes[change_index];
            const u64 key = get_colour_key(change.colour);
            x = std::max(x, frame.get_change_x(change, row));
            hash += sums.sum_keys_from(x, change.index) * (RowHash{key} - std::exchange(keys[change.index], key));
        }
        row_hashes[y] = hash;
    }
    return hash_bytes({reinterpret_cast<const u8*>(row_hashes.data()), frame.rows.size() * sizeof(RowHash)}, width);
}

std::optional<u32> Monitor::get_pixel_address(u32 x, u32 y) const {
    const Frame& frame = finished_frame_;
    if (frame.is_double_size) y /= 2;
    if (y >= frame.rows.size() || x >= static_cast<u32>(frame.get_width())) return std::nullopt;
    return frame.rows[y].line.get_pixel_address(static_cast<int>(frame.is_stretched(frame.rows[y]) ? x / 2 : x));
}

}  // namespace wick::bench::st::chipset
