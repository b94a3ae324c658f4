#include "bench/firmware/tos/painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// What EmuTOS takes at most, beyond the accesses that Guest charges.
constexpr Cycles shape_cycles = 2400, line_pixel_cycles = 90, span_cycles = 420, span_word_cycles = 50;
constexpr Cycles polygon_edge_cycles = 200;

/// Returns the column at which the edge from `a` to `b` crosses row `y`, rounded to the nearest pixel.
i32 find_crossing(Point a, Point b, i32 y) {
    if (b.x < a.x) std::swap(a, b);
    return a.x + static_cast<i32>((2 * i64{y - a.y} * (b.x - a.x) / (b.y - a.y) + 1) >> 1);
}

}  // namespace

Rectangle Rectangle::from_corners(Point a, Point b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

Rectangle Rectangle::intersect(const Rectangle& other) const {
    return {{std::max(first.x, other.first.x), std::max(first.y, other.first.y)},
            {std::min(last.x, other.last.x), std::min(last.y, other.last.y)}};
}

Point read_point(Guest& guest, u32 address) {
    return {guest.read_signed_word(address), guest.read_signed_word(address + 2)};
}

void write_point(Guest& guest, u32 address, Point point) {
    guest.write_words(address, {static_cast<u32>(point.x), static_cast<u32>(point.y)});
}

ScreenFormat::ScreenFormat(Guest& guest)
    : address(guest.read_long(sysvar::v_bas_ad)),
      plane_count(std::clamp<i32>(guest.read_signed_word(line_a::planes), 1, 4)),
      line_size(guest.read_signed_word(line_a::width)),
      width(plane_count == 4 ? 320 : 640),
      height(plane_count == 1 ? 400 : 200) {}

u32 ScreenFormat::get_word_address(Point point, i32 plane) const {
    return address + static_cast<u32>(point.y * line_size + 2 * ((point.x >> 4) * plane_count + plane));
}

u32 ScreenFormat::to_palette_index(u32 index) const {
    constexpr std::array<u8, 16> palette_indices{0, 15, 1, 2, 4, 6, 3, 5, 7, 8, 9, 10, 12, 14, 11, 13};
    return palette_indices[index < get_colour_count() ? index : 1] & (get_colour_count() - 1);
}

u16 FillPattern::get_row(i32 y, i32 plane) const {
    return words[(static_cast<u32>(y) & row_mask) + (is_multiplane ? static_cast<u32>(plane) * plane_word_count : 0)];
}

void check_drawing_size(const Guest& guest, const Rectangle& area) {
    constexpr i64 max_pixel_count = 1 << 22;
    const i64 width = area.last.x - area.first.x + 1, height = area.last.y - area.first.y + 1;
    if (width <= 0 || width * height <= max_pixel_count) return;
    guest.throw_crash(fmt::format("the call draws from {},{} to {},{}, which overwrites memory far beyond the screen",
                                  area.first.x, area.first.y, area.last.x, area.last.y));
}

u32 Painter::get_pixel(Point point) {
    u32 index = 0;
    for (i32 plane = 0; plane < screen_.plane_count; ++plane)
        index |= (guest_.read_word(screen_.get_word_address(point, plane)) >> (~point.x & 15) & 1U) << plane;
    return index;
}

void Painter::draw_pixel(Point point, bool is_set) {
    for (i32 plane = 0; plane < screen_.plane_count; ++plane)
        draw_word(point, plane, 0x8000U >> (point.x & 15), is_set ? 0xFFFF : 0);
}

u16 Painter::draw_line(Point from, Point to, u16 style, bool is_last) {
    const bool is_horizontal = from.y == to.y && from.x != to.x;
    guest_.used_cycles += shape_cycles;
    if (to.x < from.x) std::swap(from, to);
    if (mode_ == WriteMode::exclusive_or && !is_last && from.x != to.x) --to.x;
    if (is_horizontal) {
        for (i32 plane = 0; plane < screen_.plane_count; ++plane) draw_span(from, to.x, plane, style);
        return style;
    }
    // Bresenham's algorithm.
    const i32 width = to.x - from.x, height = std::abs(to.y - from.y), y_step = to.y < from.y ? -1 : 1;
    const i32 major = std::max(width, height), minor = std::min(width, height);
    for (i32 i = 0, error = -major; i <= major; ++i) {
        style = std::rotl(style, 1);
        draw_pixel(from, (style & 1) != 0);
        guest_.used_cycles += Cycles{screen_.plane_count} * line_pixel_cycles;
        error += 2 * minor;
        const bool is_diagonal = error >= 0;
        if (is_diagonal) error -= 2 * major;
        if (is_diagonal || width >= height) ++from.x;
        if (is_diagonal || width < height) from.y += y_step;
    }
    return style;
}

void Painter::fill_rectangle(const Rectangle& area, const FillPattern& pattern) {
    check_drawing_size(guest_, area);
    guest_.used_cycles += shape_cycles;
    for (i32 y = area.first.y; y <= area.last.y; ++y) {
        for (i32 plane = 0; plane < screen_.plane_count; ++plane)
            draw_span({area.first.x, y}, area.last.x, plane, pattern.get_row(y, plane));
    }
}

void Painter::fill_polygon_row(std::span<const Point> outline, i32 y, const Rectangle& clip,
                               const FillPattern& pattern) {
    std::vector<i32> crossings;
    for (std::size_t i = 1; i < outline.size(); ++i) {
        if ((y < outline[i - 1].y) != (y < outline[i].y))
            crossings.push_back(find_crossing(outline[i - 1], outline[i], y));
    }
    guest_.used_cycles += polygon_edge_cycles * (std::ssize(outline) + 2 * std::ssize(crossings));
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
        fill_rectangle({{std::max(crossings[i - 1], clip.first.x), y}, {std::min(crossings[i], clip.last.x), y}},
                       pattern);
    }
}

void Painter::draw_word(Point point, i32 plane, u32 mask, u32 pattern) {
    const u32 address = screen_.get_word_address(point, plane), old_bits = guest_.read_word(address);
    const u32 ink = (palette_index_ >> plane & 1) != 0 ? 0xFFFF : 0;
    if (mode_ == WriteMode::transparent) mask &= pattern;
    if (mode_ == WriteMode::reverse_transparent) mask &= ~pattern;
    const u32 new_bits = mode_ == WriteMode::replace        ? ink & pattern
                         : mode_ == WriteMode::exclusive_or ? old_bits ^ pattern
                                                            : ink;
    guest_.write_word(address, (old_bits & ~mask) | (new_bits & mask));
}

void Painter::draw_span(Point start, i32 last_x, i32 plane, u32 pattern) {
    guest_.used_cycles += span_cycles;
    for (i32 x = start.x; x <= last_x; x = (x | 15) + 1) {
        draw_word({x, start.y}, plane, get_span_mask(x, last_x), pattern);
        guest_.used_cycles += span_word_cycles;
    }
}

}  // namespace wick::bench::firmware::tos
