// Composes the contents of the window.
#pragma once

#include "editor/player/drawing.hpp"

namespace wick::editor::player {

/// Text that is drawn over the picture. It is not drawn if it is empty.
struct TextPanel {
    std::string text;
    Colour colour = text_colour;
};

struct DisplayText {
    TextPanel top_panel;
    TextPanel bottom_panel;
    std::string status;  ///< at the left of the status bar
    std::string hint;    ///< at its right
};

/// Replaces `view` with the machine's `picture`, at the size that it has in the window.
void draw_plain_view(Picture& view, const Picture& picture);
/// Draws the panels of `text` over `view`, and extends it with the status bar.
void draw_display_text(Picture& view, const DisplayText& text);

}  // namespace wick::editor::player
