// Draws on a Picture. All drawing is clipped to it.
#pragma once

#include <string>
#include <vector>

#include "editor/player/window.hpp"

namespace wick::editor::player {

constexpr Point character_size{8, 16};

constexpr Colour background_colour = make_rgb(0x18, 0x18, 0x1C);
constexpr Colour text_colour = make_rgb(0xE8, 0xE8, 0xE8);
constexpr Colour dim_text_colour = make_rgb(0x98, 0x98, 0xA0);
constexpr Colour pass_colour = make_rgb(0x58, 0xD0, 0x68);
constexpr Colour failure_colour = make_rgb(0xFF, 0x68, 0x60);

inline Point get_size(const Picture& picture) {
    return {static_cast<int>(picture.width), static_cast<int>(picture.height)};
}

/// Returns the factor by which the window enlarges the machine's `picture`, so that all have similar sizes.
inline int get_display_scale(const Picture& picture) { return picture.width < 640 ? 2 : 1; }

/// Gives `canvas` the new `size` and one colour. It reuses the memory, which is costly to allocate for each frame.
void reset_canvas(Picture& canvas, Point size, Colour colour = background_colour);
/// `opacity` is from 0 to 256.
void fill_rectangle(Picture& canvas, Point origin, Point size, Colour colour, u32 opacity = 256);
/// Draws `picture`, enlarged by `get_display_scale`.
void draw_picture(Picture& canvas, Point origin, const Picture& picture);
/// Draws one line of printable ASCII in the built-in ROM's font, bold and at twice its height.
void draw_text(Picture& canvas, Point origin, std::string_view text, Colour colour = text_colour);

/// Converts UTF-8 `text` to lines of at most `column_count` printable ASCII characters.
std::vector<std::string> wrap_text(std::string_view text, std::size_t column_count);

}  // namespace wick::editor::player
