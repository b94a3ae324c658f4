#pragma once

#include <array>
#include <string>

#include "support/bytes.hpp"

// Reference models of the samples, computed pixel by pixel from the description of each effect. They do not run
// or reads the samples.
namespace wick::test {

class FlameModel {
public:
    FlameModel(int taps, int wind);

    void run_iteration();
    /// Returns the cells, the seed row and the trailing zeros.
    const Bytes& get_buffer() const { return buffer_; }
    /// Returns the screen in .scr format.
    Bytes render_screen() const;

private:
    int taps_;
    int input_offset_;
    Bytes buffer_;
    u16 random_ = 0xF1AE;
};

/// An ST's low-resolution screen.
class Bitplanes {
public:
    void plot_pixel(int x, int y, int colour);
    const Bytes& get_bytes() const { return bytes_; }

private:
    Bytes bytes_ = Bytes(32000);
};

struct Point {
    int x = 0;
    int y = 0;
};

/// Returns the sprite's position in `iteration`, which counts from 1.
Point get_sprite_position(int iteration);
/// Returns a screen that holds only the letters, so that any stale pixel causes a mismatch.
Bitplanes render_sprite_screen(int iteration);

class Dungeon {
public:
    static Dungeon make_spectrum_map();
    static Dungeon make_st_map();

    int get_column_count() const { return static_cast<int>(rows_[0].size()); }
    int get_row_count() const { return static_cast<int>(rows_.size()); }
    bool is_wall(int x, int y) const;
    void set_wall(int x, int y, bool wall) { rows_[y][x] = wall ? '#' : '.'; }
    /// Returns the neighbouring walls as bits: north in bit 7, then clockwise.
    u8 get_wall_mask(int x, int y) const;

    Bytes render_spectrum_screen() const;
    Bitplanes render_st_screen() const;

    Point cursor{5, 3};

private:
    bool is_brick(int x, int y) const;
    bool is_roof(int x, int y, int margin) const;

    std::vector<std::string> rows_;
};

/// The offsets of the eight neighbours, clockwise from north.
constexpr std::array<Point, 8> neighbour_offsets{
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

}  // namespace wick::test
