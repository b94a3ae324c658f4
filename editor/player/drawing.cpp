#include "editor/player/drawing.hpp"

#include <algorithm>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "support/utf8.hpp"

namespace wick::editor::player {
namespace {

bool is_printable(char c) { return c >= ' ' && c <= '~'; }

/// Expands tabs, and replaces each other character that the font lacks with '?'.
std::string convert_to_printable(std::string_view line) {
    constexpr std::size_t tab_width = 8;
    std::string result;
    for (const char c : line) {
        if (c == '\t') {
            result.append(tab_width - result.size() % tab_width, ' ');
        } else if (!is_utf8_continuation(c) && c != '\r') {
            result += is_printable(c) ? c : '?';
        }
    }
    return result;
}

}  // namespace

void reset_canvas(Picture& canvas, Point size, Colour colour) {
    canvas.width = size.x;
    canvas.height = size.y;
    canvas.pixels.assign(std::size_t{canvas.width} * canvas.height, colour);
}

void fill_rectangle(Picture& canvas, Point origin, Point size, Colour colour, u32 opacity) {
    constexpr u32 red_and_blue = 0xFF00FF, green = 0xFF00;
    const Point end{std::min(origin.x + size.x, get_size(canvas).x), std::min(origin.y + size.y, get_size(canvas).y)};
    for (int y = std::max(origin.y, 0); y < end.y; ++y) {
        Colour* const row = &canvas.get_pixel(0, y);
        if (opacity == 256) {
            std::fill_n(row + std::clamp(origin.x, 0, get_size(canvas).x), end.x - std::max(origin.x, 0), colour);
            continue;
        }
        for (int x = std::max(origin.x, 0); x < end.x; ++x) {
            const auto blend_channels = [&](u32 mask) {
                return ((colour & mask) * opacity + (row[x] & mask) * (256 - opacity)) >> 8 & mask;
            };
            row[x] = make_rgb(0, 0, 0) | blend_channels(red_and_blue) | blend_channels(green);
        }
    }
}

void draw_picture(Picture& canvas, Point origin, const Picture& picture) {
    const int shift = get_display_scale(picture) / 2;
    const Point end{std::min(origin.x + (get_size(picture).x << shift), get_size(canvas).x),
                    std::min(origin.y + (get_size(picture).y << shift), get_size(canvas).y)};
    for (int y = std::max(origin.y, 0); y < end.y; ++y) {
        Colour* const row = &canvas.get_pixel(0, y);
        const Colour* const source_row = &picture.pixels[std::size_t{picture.width} * ((y - origin.y) >> shift)];
        for (int x = std::max(origin.x, 0); x < end.x; ++x) row[x] = source_row[(x - origin.x) >> shift];
    }
}

void draw_text(Picture& canvas, Point origin, std::string_view text, Colour colour) {
    constexpr int glyph_size = 8, row_height = character_size.y / glyph_size;
    const ByteView font =
        bench::firmware::spectrum::get_built_in_rom(Model::spectrum48).subspan(bench::firmware::basic::rom::font);
    for (const char c : text) {
        const ByteView glyph = font.subspan(((is_printable(c) ? c : '?') - ' ') * glyph_size, glyph_size);
        for (int row = 0; row < glyph_size; ++row) {
            // A gap of one pixel is kept, as in "m".
            const int bold_bits = glyph[row] | (glyph[row] >> 1 & ~(glyph[row] << 1));
            for (int column = 0; column < glyph_size; ++column) {
                if ((bold_bits << column & 0x80) != 0)
                    fill_rectangle(canvas, {origin.x + column, origin.y + row * row_height}, {1, row_height}, colour);
            }
        }
        origin.x += character_size.x;
    }
}

std::vector<std::string> wrap_text(std::string_view text, std::size_t column_count) {
    while (text.ends_with('\n')) text.remove_suffix(1);
    std::vector<std::string> lines;
    for (const std::string_view paragraph : split(text, '\n')) {
        std::string rest = convert_to_printable(paragraph);
        while (rest.size() > column_count) {
            const std::size_t space = rest.rfind(' ', column_count);
            const bool breaks_at_space = space != std::string::npos && space >= column_count / 2;
            lines.push_back(rest.substr(0, breaks_at_space ? space : column_count));
            rest.erase(0, breaks_at_space ? space + 1 : column_count);
        }
        lines.push_back(std::move(rest));
    }
    return lines;
}

}  // namespace wick::editor::player
