#pragma once

#include <limits>

#include "support/target.hpp"

namespace wick::bench::chips {

// A chip is not clocked cycle by cycle. Each call passes a timestamp in CPU cycles, and the chip catches up to it.

/// The timestamp of an event that is not scheduled. It is later than any run, and small enough to add to and to shift
/// left by 8 bits without overflow.
constexpr Cycles never = std::numeric_limits<Cycles>::max() >> 10;

}  // namespace wick::bench::chips
