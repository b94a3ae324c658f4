// Divides the arcs of DRAW and CIRCLE into straight lines, as Sinclair BASIC does.
#pragma once

#include <complex>
#include <vector>

#include "support/bytes.hpp"

namespace wick::bench::firmware::basic {

/// A position on the screen: x + iy, in pixels.
using PlotPoint = std::complex<double>;

/// Rounds each coordinate to the nearest integer, and a half away from zero.
PlotPoint round_point(PlotPoint point);
/// Returns the magnitude of y in the high byte, and that of x in the low byte. Throws Error if one exceeds 255.
u32 pack_magnitudes(PlotPoint point);

/// Returns the end points of the lines of an arc from `start` to `start + offset` that turns by `angle` radians.
std::vector<PlotPoint> divide_arc(PlotPoint start, PlotPoint offset, double angle);
/// Returns the end points of the lines of a circle, of which the last is also its start. Returns none if the circle is
/// too small to be more than a point.
std::vector<PlotPoint> divide_circle(PlotPoint centre, double radius);

}  // namespace wick::bench::firmware::basic
