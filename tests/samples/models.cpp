#include "tests/samples/models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wick::test {
namespace {

constexpr int attribute_offset = 6144;

void plot_on_spectrum(Bytes& screen, int x, int y) {
    screen[y / 64 * 2048 + y % 8 * 256 + y / 8 % 8 * 32 + x / 8] |= static_cast<u8>(0x80 >> x % 8);
}

constexpr u8 make_attribute(int ink, int paper, bool bright) {
    return static_cast<u8>(ink + 8 * paper + (bright ? 64 : 0));
}

double to_radians(int degrees) { return degrees * (std::numbers::pi / 180); }

/// Returns true for every fourth pixel of every second line, staggered.
bool is_speckled(int x, int y) { return y % 2 == 0 && x % 4 == y % 4; }

/// Returns true between the bricks, which are 8 x 4 pixels. Alternate rows are offset by half a brick.
bool is_mortar(int x, int y) { return y % 4 == 0 || (x + y / 4 % 2 * 4) % 8 == 7; }

}  // namespace

FlameModel::FlameModel(int taps, int wind) : taps_(taps), input_offset_(64 - wind), buffer_(1024 + input_offset_ + 1) {}

void FlameModel::run_iteration() {
    for (int x = 0; x < 1024; ++x) {
        const u8* input_cells = &buffer_[x + input_offset_];
        int a = buffer_[x];
        if (taps_ == 4) {
            if (a == input_cells[-1]) a = 0;
            if (a == input_cells[-2]) a = 0;
            buffer_[x] = static_cast<u8>((a + input_cells[-1] + input_cells[0] + input_cells[1]) / 4);
        } else {
            if (a == input_cells[0]) a = 0;
            buffer_[x] = static_cast<u8>((a + input_cells[0]) / 2);
        }
    }
    for (int x = 1024; x < 1088; x += 2) {
        random_ ^= static_cast<u16>(random_ << 7);
        random_ ^= static_cast<u16>(random_ >> 9);
        random_ ^= static_cast<u16>(random_ << 8);
        buffer_[x] = static_cast<u8>(8 + random_ / 256 % 8);
        buffer_[x + 1] = static_cast<u8>(8 + random_ % 8);
    }
}

Bytes FlameModel::render_screen() const {
    constexpr int bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    constexpr std::array<u8, 8> row_attributes{make_attribute(2, 0, false), make_attribute(2, 0, false),
                                               make_attribute(2, 0, false), make_attribute(2, 0, true),
                                               make_attribute(2, 0, true),  make_attribute(2, 0, true),
                                               make_attribute(6, 2, false), make_attribute(6, 2, true)};
    Bytes screen(6912);
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 256; ++x) {
            if (buffer_[y / 4 * 64 + x / 4] > bayer[y % 4][x % 4]) plot_on_spectrum(screen, x, 128 + y);
            screen[attribute_offset + (16 + y / 8) * 32 + x / 8] = row_attributes[y / 8];
        }
    }
    return screen;
}

void Bitplanes::plot_pixel(int x, int y, int colour) {
    for (int plane = 0; plane < 4; ++plane) {
        u8& byte = bytes_[y * 160 + x / 16 * 8 + plane * 2 + x / 8 % 2];
        if ((colour >> plane & 1) != 0) byte |= static_cast<u8>(0x80 >> x % 8);
    }
}

Point get_sprite_position(int iteration) {
    const int t = iteration == 1 ? 0 : (iteration - 2) % 360 + 1;
    return {static_cast<int>(std::sin(to_radians(3 * t)) * std::cos(to_radians(4 * t)) * 90 + 90),
            static_cast<int>(std::cos(to_radians(3 * t)) * std::sin(to_radians(5 * t)) * 35 + 35)};
}

Bitplanes render_sprite_screen(int iteration) {
    constexpr std::array<std::string_view, 8> letters{
        ".#####...#####..###.###.",  //
        "###.###.###.###.###.###.",  //
        "###.....###.###.######..",  //
        "######...#####..#####...",  //
        "###.###.###.###.######..",  //
        "###.###.###.###.###.###.",  //
        ".#####...#####..###.###.",  //
        "........................",
    };
    const Point position = get_sprite_position(iteration);
    Bitplanes screen;
    for (int y = 0; y < 113; ++y) {
        const std::string_view line = letters[y * 8 / 113];
        for (int x = 0; x < 89; ++x) {
            if (line[x * 24 / 89] == '#') screen.plot_pixel(position.x / 2 * 2 + 12 + x, position.y + 7 + y, 1);
        }
    }
    return screen;
}

Dungeon Dungeon::make_spectrum_map() {
    Dungeon dungeon;
    dungeon.rows_ = {
        "################", "#.....##.......#", "#.....##..#.#..#", "#..#...........#",
        "#.....##..#.#..#", "###.####.......#", "###.#######.####", "#.....#........#",
        "#.##..#..#...#.#", "#.##....###..#..", "#.....#..#.....#", "################",
    };
    return dungeon;
}

Dungeon Dungeon::make_st_map() {
    Dungeon dungeon;
    dungeon.rows_ = {
        "####################", "#.....##.......#...#", "#.....##..#.#..#...#", "#..#...............#",
        "#.....##..#.#..##.##", "###.####.......##.##", "###.#######.#####..#", "#.....#........###.#",
        "#.##..#..#...#..#..#", "#.##....###..#......", "#.....#..#......#..#", "####################",
    };
    return dungeon;
}

bool Dungeon::is_wall(int x, int y) const {
    return x >= 0 && y >= 0 && x < get_column_count() && y < get_row_count() && rows_[y][x] == '#';
}

u8 Dungeon::get_wall_mask(int x, int y) const {
    int mask = 0;
    for (const Point step : neighbour_offsets) mask = 2 * mask + (is_wall(x + step.x, y + step.y) ? 1 : 0);
    return static_cast<u8>(mask);
}

// is_brick and is_roof read the map around a pixel, independently of the samples' masks and tiles.
bool Dungeon::is_brick(int x, int y) const { return is_wall(x >> 4, y >> 4) && !is_wall(x >> 4, (y + 8) >> 4); }

bool Dungeon::is_roof(int x, int y, int margin) const {
    const auto is_top = [&](Point step) {
        const Point position{x + step.x * margin, y + step.y * margin};
        return is_wall(position.x >> 4, position.y >> 4) && !is_brick(position.x, position.y);
    };
    return std::ranges::all_of(neighbour_offsets, is_top);
}

Bytes Dungeon::render_spectrum_screen() const {
    Bytes screen(6912);
    for (int y = 0; y < 192; ++y) {
        for (int x = 0; x < 256; ++x) {
            bool ink = x % 8 == 3 && y % 8 == 4;
            u8 colours = make_attribute(1, 0, false);
            if (is_brick(x, y)) {
                ink = !is_mortar(x, y);
                colours = make_attribute(2, 0, false);
            } else if (is_wall(x / 16, y / 16)) {
                ink = !is_roof(x, y, 2) || (is_roof(x, y, 3) && is_speckled(x, y));
                colours = make_attribute(5, 1, true);
            }
            if (x / 16 == cursor.x && y / 16 == cursor.y) colours = make_attribute(0, 6, true);
            if (ink) plot_on_spectrum(screen, x, y);
            screen[attribute_offset + y / 8 * 32 + x / 8] = colours;
        }
    }
    return screen;
}

Bitplanes Dungeon::render_st_screen() const {
    Bitplanes screen;
    for (int y = 0; y < 192; ++y) {
        for (int x = 0; x < 320; ++x) {
            int colour = x % 16 != 0 && y % 16 != 0 ? 1 : 0;
            if (is_brick(x, y)) {
                colour = is_mortar(x, y) ? 6 : 7;
            } else if (is_wall(x / 16, y / 16)) {
                colour = !is_roof(x, y, 1) ? 5 : !is_roof(x, y, 2) ? 4 : is_speckled(x, y) ? 3 : 2;
            }
            const int from_side = std::min(x % 16, 15 - x % 16);
            const int from_end = std::min(y % 16, 15 - y % 16);
            const bool in_bracket = std::max(from_side, from_end) < 5 && std::min(from_side, from_end) < 2;
            if (x / 16 == cursor.x && y / 16 == cursor.y && in_bracket) colour += 8;
            screen.plot_pixel(x, 4 + y, colour);
        }
    }
    return screen;
}

}  // namespace wick::test
