#include "bench/firmware/tos/workstation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace wick::bench::firmware::tos {
namespace {

constexpr i32 right_angle = 900, full_angle = 4 * right_angle;
constexpr u32 dither_level_count = 8;
/// What EmuTOS takes at most to clip a line, and for a step along an arc, even one that adds no vertex.
constexpr Cycles vertex_cycles = 2500, arc_step_cycles = 1500;

/// Returns the 4 x 4 ordered dither in which `level` eighths of the pixels are set.
FillPattern make_dither(u32 level) {
    FillPattern pattern{.words = {0, 0, 0, 0}, .row_mask = 3};
    for (u32 y = 0; y < 4; ++y) {
        for (u32 x = 0; x < 4; ++x) {
            const u32 threshold = 4 * ((x ^ y) & 1) + 2 * (~y & 1) + ((x ^ y) >> 1);
            if (level > threshold) pattern.words[y] |= static_cast<u16>(0x8888 >> x);
        }
    }
    return pattern;
}

/// Returns `value` * `numerator` / `denominator`, rounded as in TOS, which biases a negative result downwards.
i32 scale_rounded(i32 value, i32 numerator, i32 denominator) {
    const i64 half_count = 2 * i64{value} * numerator / denominator;
    return static_cast<i32>((half_count + (half_count < 0 ? -1 : 1)) >> 1);
}

/// Moves the ends of a line onto the edges of `clip`, as Cohen and Sutherland do. Returns false if none of it is
/// inside.
bool clip_line(Point& from, Point& to, const Rectangle& clip) {
    constexpr int max_step_count = 16;  // rounding may move an end back and forth around a corner
    for (int step = 0; step < max_step_count; ++step) {
        const Rectangle overlap = Rectangle::from_corners(from, to).intersect(clip);
        if (overlap.last.x < overlap.first.x || overlap.last.y < overlap.first.y) return false;
        const auto clamp_point = [&](Point point) {
            return Point{std::clamp(point.x, clip.first.x, clip.last.x),
                         std::clamp(point.y, clip.first.y, clip.last.y)};
        };
        Point& end = clamp_point(from) != from ? from : to;
        const Point edge = clamp_point(end), extent{to.x - from.x, to.y - from.y};
        if (edge == end) return true;
        end = edge.x != end.x ? Point{edge.x, from.y + scale_rounded(extent.y, edge.x - from.x, extent.x)}
                              : Point{from.x + scale_rounded(extent.x, edge.y - from.y, extent.y), edge.y};
    }
    return false;
}

/// Returns `radius` times the sine of `angle`. TOS interpolates between 16-bit sines that are 0.8 degrees apart.
i32 scale_by_sine(i32 radius, i32 angle) {
    constexpr i32 interval = 8;
    const auto get_sine = [](i32 tenths) { return std::llround(65536 * std::sin(tenths * std::numbers::pi / 1800)); };
    angle = (angle % full_angle + full_angle) % full_angle;
    if (angle > 2 * right_angle) return -scale_by_sine(radius, angle - 2 * right_angle);
    angle = std::min(angle, 2 * right_angle - angle);
    if (angle > right_angle - interval / 2) return radius;
    if (angle < interval / 2) return 0;
    const i32 remainder = angle % interval;
    const i64 low = get_sine(angle - remainder), high = get_sine(angle - remainder + interval);
    return static_cast<i32>(((low + (high - low) * remainder / interval) * radius + 0x8000) >> 16);
}

}  // namespace

std::vector<Point> make_arc(Guest& guest, Point centre, Point radii, i32 first_angle, i32 last_angle) {
    radii = {std::abs(radii.x), std::abs(radii.y)};
    const i32 step_count = std::clamp(std::max(radii.x, radii.y) / 4, 32, 128);
    const i32 sweep = last_angle - first_angle + (last_angle < first_angle ? full_angle : 0);
    guest.used_cycles += arc_step_cycles * (step_count + 1);
    std::vector<Point> vertices;
    for (i32 step = 0; step <= step_count; ++step) {
        const i32 angle = first_angle + sweep * step / step_count;
        const Point vertex{centre.x + scale_by_sine(radii.x, angle + right_angle),
                           centre.y - scale_by_sine(radii.y, angle)};
        if (step == 0 || step == step_count || vertex != vertices.back()) vertices.push_back(vertex);
    }
    return vertices;
}

Painter ShapePainter::make_painter(u32 colour) const {
    return {guest_, ScreenFormat(guest_).to_palette_index(colour), static_cast<WriteMode>(workstation_.write_mode - 1)};
}

FillPattern ShapePainter::make_fill_pattern() const {
    const u32 interior = workstation_.interior, style = workstation_.fill_style;
    if (interior == Workstation::hollow || interior == Workstation::solid)
        return make_dither(interior * dither_level_count);
    if (interior == Workstation::patterned && style <= dither_level_count) return make_dither(style);
    if (interior == Workstation::user_defined && !workstation_.user_pattern.words.empty())
        return workstation_.user_pattern;
    guest_.fail_unimplemented(fmt::format("the VDI's fill interior {} with style {}", interior, style));
}

void ShapePainter::draw_lines(std::span<const Point> points, u32 colour, u16 style) {
    Painter painter = make_painter(colour);
    for (std::size_t i = 1; i < points.size(); ++i) {
        Point from = points[i - 1], to = points[i];
        guest_.used_cycles += vertex_cycles;
        if (!workstation_.clip || clip_line(from, to, *workstation_.clip))
            style = painter.draw_line(from, to, style, i + 1 == points.size());
    }
}

void ShapePainter::draw_polyline(std::span<const Point> points) {
    const u32 type = workstation_.line_type;
    if (workstation_.line_width != 1 || std::ranges::contains(workstation_.line_ends, Workstation::arrow_end))
        guest_.fail_unimplemented("the VDI's wide lines and arrows");
    if (type != Workstation::solid_line && type != Workstation::user_line)
        guest_.fail_unimplemented(fmt::format("the VDI's line type {}", type));
    draw_lines(points, workstation_.line_colour,
               static_cast<u16>(type == Workstation::user_line ? workstation_.user_line_style : 0xFFFF));
}

void ShapePainter::fill_polygon(std::vector<Point> outline) {
    if (outline.empty()) return;
    outline.push_back(outline.front());
    const auto [left, right] = std::ranges::minmax(outline, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
    Rectangle area{{left.x, top.y + 1}, {right.x, bottom.y}};
    if (workstation_.clip) area = area.intersect(*workstation_.clip);
    check_drawing_size(guest_, area);
    const FillPattern pattern = make_fill_pattern();
    Painter painter = make_painter(workstation_.fill_colour);
    guest_.used_cycles += vertex_cycles * std::ssize(outline);
    for (i32 y = area.first.y; y <= area.last.y; ++y) painter.fill_polygon_row(outline, y, area, pattern);
    if (workstation_.has_perimeter != 0) draw_lines(outline, workstation_.fill_colour, 0xFFFF);
}

void ShapePainter::fill_rectangle(const Rectangle& area, bool can_have_perimeter) {
    make_painter(workstation_.fill_colour)
        .fill_rectangle(area.intersect(workstation_.clip.value_or(area)), make_fill_pattern());
    if (!can_have_perimeter || workstation_.has_perimeter == 0) return;
    const auto [first, last] = area;
    draw_lines(std::array<Point, 5>{first, {last.x, first.y}, last, {first.x, last.y}, first}, workstation_.fill_colour,
               0xFFFF);
}

}  // namespace wick::bench::firmware::tos
