#include "editor/player/display.hpp"

#include <algorithm>

namespace wick::editor::player {
namespace {

constexpr Point panel_margin{8, 4};
constexpr int panel_line_height = character_size.y + 2;

void draw_panel(Picture& canvas, const TextPanel& panel, bool is_at_top) {
    constexpr u32 opacity = 232;
    if (panel.text.empty()) return;
    const Point size = get_size(canvas);
    std::vector<std::string> lines = wrap_text(panel.text, (size.x - 2 * panel_margin.x) / character_size.x);
    const std::size_t max_line_count = (size.y - 2 * panel_margin.y) / panel_line_height;
    if (lines.size() > max_line_count) {
        lines.resize(max_line_count);
        lines.back() = "(the terminal has the rest)";
    }
    const int height = static_cast<int>(lines.size()) * panel_line_height + 2 * panel_margin.y;
    int y = is_at_top ? 0 : size.y - height;
    fill_rectangle(canvas, {0, y}, {size.x, height}, background_colour, opacity);
    for (const std::string& line : lines) {
        draw_text(canvas, {panel_margin.x, y + panel_margin.y}, line, panel.colour);
        y += panel_line_height;
    }
}

}  // namespace

void draw_plain_view(Picture& view, const Picture& picture) {
    const int scale = get_display_scale(picture);
    reset_canvas(view, {get_size(picture).x * scale, get_size(picture).y * scale});
    draw_picture(view, {}, picture);
}

void draw_display_text(Picture& view, const DisplayText& text) {
    draw_panel(view, text.top_panel, /*is_at_top=*/true);
    draw_panel(view, text.bottom_panel, /*is_at_top=*/false);

    const Point origin{panel_margin.x, get_size(view).y + panel_margin.y};
    view.height += character_size.y + 2 * panel_margin.y;
    view.pixels.resize(std::size_t{view.width} * view.height, background_colour);
    draw_text(view, origin, text.status);
    const int hint_x = get_size(view).x - panel_margin.x - static_cast<int>(text.hint.size()) * character_size.x;
    if (hint_x > origin.x + static_cast<int>(text.status.size()) * character_size.x)
        draw_text(view, {hint_x, origin.y}, text.hint, dim_text_colour);
}

}  // namespace wick::editor::player
