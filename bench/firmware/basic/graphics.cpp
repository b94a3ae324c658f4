#include "bench/firmware/basic/graphics.hpp"

#include <cmath>
#include <numbers>

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::basic {
namespace {

/// Returns the number of lines for an arc of `angle` radians whose size is about `size` pixels.
int count_arc_lines(double angle, double size) {
    constexpr int max_line_count = 252;
    const double estimate = std::floor(std::abs(angle) * std::sqrt(size) / 2 + 0.5);
    return estimate < max_line_count ? static_cast<int>(estimate) / 4 * 4 + 4 : max_line_count;
}

/// Returns `line_count` end points. The first line is `chord`, each later one turns by `turn`, and the last ends at
/// `end`.
std::vector<PlotPoint> trace_chords(PlotPoint position, PlotPoint chord, double turn, int line_count, PlotPoint end) {
    std::vector<PlotPoint> points;
    for (int line = 1; line < line_count; ++line) {
        points.push_back(position += chord);
        chord *= std::polar(1.0, turn);
    }
    points.push_back(end);
    return points;
}

double get_manhattan_length(PlotPoint offset) { return std::abs(offset.real()) + std::abs(offset.imag()); }

}  // namespace

PlotPoint round_point(PlotPoint point) { return {std::round(point.real()), std::round(point.imag())}; }

u32 pack_magnitudes(PlotPoint point) {
    const double x = std::abs(point.real()), y = std::abs(point.imag());
    if (!(x < 256 && y < 256))
        fail(diag::basic_invalid_value, "{}, {} is out of range (-255 to 255)", point.real(), point.imag());
    return static_cast<u32>(y) << 8 | static_cast<u32>(x);
}

std::vector<PlotPoint> divide_arc(PlotPoint start, PlotPoint offset, double angle) {
    // Sinclair's numbers have a 32-bit mantissa, so the sine of a multiple of PI is 0.
    const double sine = std::sin(angle / 2);
    const double size = std::abs(sine) < 1e-9 ? 0 : std::abs(get_manhattan_length(offset) / sine);
    if (!(size >= 1)) return {start + offset};
    const int line_count = count_arc_lines(angle, size);
    const double turn = angle / line_count;
    const PlotPoint chord = offset * (std::sin(turn / 2) / sine) * std::polar(1.0, (turn - angle) / 2);
    if (get_manhattan_length(chord) < 1) return {start + offset};
    return trace_chords(start, chord, turn, line_count, start + offset);
}

std::vector<PlotPoint> divide_circle(PlotPoint centre, double radius) {
    radius = std::abs(radius);
    if (!(radius >= 1)) return {};
    const int line_count = count_arc_lines(2 * std::numbers::pi, radius);
    const double half_chord = radius * std::sin(std::numbers::pi / line_count);
    if (half_chord < 0.5) return {};
    const PlotPoint start = centre + PlotPoint(radius, -half_chord);
    return trace_chords(start, {0, 2 * half_chord}, 2 * std::numbers::pi / line_count, line_count, start);
}

}  // namespace wick::bench::firmware::basic
