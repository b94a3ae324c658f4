// The attributes of a VDI workstation, and the shapes that it draws with them.
#pragma once

#include <optional>

#include "bench/firmware/tos/painter.hpp"

namespace wick::bench::firmware::tos {

/// The attributes have the VDI's numbering, as the calls that set them return it.
struct Workstation {
    enum Interior : u8 { hollow, solid, patterned, hatched, user_defined };
    static constexpr u32 solid_line = 1, user_line = 7, arrow_end = 1;

    u32 write_mode = 1;
    std::optional<Rectangle> clip;
    u32 line_type = solid_line, line_width = 1, line_colour = 1, user_line_style = 0xFFFF;
    std::array<u32, 2> line_ends{};
    u32 interior = hollow, fill_style = 1, fill_colour = 1, has_perimeter = 1;
    FillPattern user_pattern;  ///< has no words until the program defines it
    u32 text_colour = 1, text_rotation = 0;
    std::array<u32, 2> text_alignment{};
};

/// Draws with a workstation's attributes. Throws Crash for an attribute that only a real TOS can draw.
class ShapePainter {
public:
    ShapePainter(Guest& guest, const Workstation& workstation) : guest_(guest), workstation_(workstation) {}

    void draw_polyline(std::span<const Point> points);
    void fill_polygon(std::vector<Point> outline);
    void fill_rectangle(const Rectangle& area, bool can_have_perimeter);

private:
    Painter make_painter(u32 colour) const;
    FillPattern make_fill_pattern() const;
    void draw_lines(std::span<const Point> points, u32 colour, u16 style);

    Guest& guest_;
    const Workstation& workstation_;
};

/// Returns the vertices of the arc of an ellipse, anticlockwise. The angles are in tenths of a degree.
std::vector<Point> make_arc(Guest& guest, Point centre, Point radii, i32 first_angle, i32 last_angle);

}  // namespace wick::bench::firmware::tos
