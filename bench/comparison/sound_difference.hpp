#pragma once

#include "bench/comparison/comparison.hpp"

namespace wick::bench::comparison {

/// Runs both builds, and returns an error with the source lines of their first audible difference, if there is one.
/// `tolerance` is sound::ComparisonOptions::tolerance.
std::optional<Diagnostic> compare_build_sounds(const Build& old_build, const Build& new_build,
                                               std::optional<Cycles> tolerance);

}  // namespace wick::bench::comparison
