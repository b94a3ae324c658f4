// The drawing operations that Line-A and the VDI share.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "bench/firmware/tos/guest.hpp"

namespace wick::bench::firmware::tos {

struct Point {
    i32 x = 0, y = 0;

    bool operator==(const Point&) const = default;
};

/// Both corners are inside the rectangle, which is empty if `last` is left of or above `first`.
struct Rectangle {
    Point first, last;

    /// Returns the rectangle that has the opposite corners `a` and `b`.
    static Rectangle from_corners(Point a, Point b);
    Rectangle intersect(const Rectangle& other) const;
};

/// Reads two signed words.
Point read_point(Guest& guest, u32 address);
void write_point(Guest& guest, u32 address, Point point);

/// The geometry of the logical screen, from the Line-A variables.
struct ScreenFormat {
    explicit ScreenFormat(Guest& guest);

    u32 get_colour_count() const { return 1U << plane_count; }
    u32 get_cell_height() const { return plane_count == 1 ? 16 : 8; }
    Rectangle get_bounds() const { return {{0, 0}, {width - 1, height - 1}}; }
    u32 get_word_address(Point point, i32 plane) const;
    /// Returns the palette index of the VDI's colour `index`, which is replaced by 1 if it is out of range.
    u32 to_palette_index(u32 index) const;

    u32 address;
    i32 plane_count, line_size, width, height;
};

enum class WriteMode : u8 { replace, transparent, exclusive_or, reverse_transparent };

/// The 16 pixels that repeat along each row of a filled shape.
struct FillPattern {
    static constexpr u32 plane_word_count = 16;

    u16 get_row(i32 y, i32 plane) const;

    std::vector<u16> words;
    u32 row_mask = 0;
    bool is_multiplane = false;  ///< each plane starts `plane_word_count` words after the previous one
};

/// Draws on the logical screen, and charges the cycles that EmuTOS takes at most. Like TOS, it does not check that a
/// coordinate is on the screen.
class Painter {
public:
    Painter(Guest& guest, u32 palette_index, WriteMode mode)
        : guest_(guest), screen_(guest), palette_index_(palette_index), mode_(mode) {}

    u32 get_pixel(Point point);
    void draw_pixel(Point point, bool is_set);
    /// Draws a line whose pixels are selected by the bits of `style`, and returns the style for the next line. Unless
    /// `is_last` is set, a line in XOR mode omits the point that it shares with the next line.
    u16 draw_line(Point from, Point to, u16 style, bool is_last);
    void fill_rectangle(const Rectangle& area, const FillPattern& pattern);
    /// Fills the pixels of row `y` that are inside the closed `outline`, and within the columns of `clip`.
    void fill_polygon_row(std::span<const Point> outline, i32 y, const Rectangle& clip, const FillPattern& pattern);

private:
    /// Combines the bits of `pattern` that `mask` selects with the word of `plane` that contains `point`.
    void draw_word(Point point, i32 plane, u32 mask, u32 pattern);
    void draw_span(Point start, i32 last_x, i32 plane, u32 pattern);

    Guest& guest_;
    ScreenFormat screen_;
    u32 palette_index_;
    WriteMode mode_;
};

/// Returns the bits of the word that contains column `x` which are from that column to `last_x`.
constexpr u32 get_span_mask(i32 x, i32 last_x) {
    return 0xFFFFU >> (x & 15) & (last_x <= (x | 15) ? 0xFFFFU << (~last_x & 15) : 0xFFFF);
}

/// Throws Crash if a call that draws `area` would overwrite far more memory than a screen has.
void check_drawing_size(const Guest& guest, const Rectangle& area);

}  // namespace wick::bench::firmware::tos
