#pragma once

#include <string>

#include "bench/comparison/comparison.hpp"

namespace wick::bench::comparison {

/// Formats the verdict and the routines that changed, without the diagnostics.
std::string format_comparison_text(const Comparison& comparison, bool use_colour);
std::string format_comparison_markdown(const Comparison& comparison);
std::string format_comparison_json(const Comparison& comparison);

}  // namespace wick::bench::comparison
