#pragma once

#include "support/target.hpp"

/// The limits of a run, in addition to those in support/limits.hpp.
namespace wick::bench::session::limits {

/// The default timeout for a call, for each arrival at an address, and for a program to exit. It is 86 seconds on a
/// Spectrum and 37 seconds on an ST.
constexpr Cycles default_run_cycles = 300'000'000;
/// The maximum value of `--cycle-limit` and of a cycle budget.
constexpr Cycles max_run_cycles = Cycles{1} << 42;
/// The maximum number of frames in a run, and of arrivals at an address.
constexpr i64 max_run_frames = 10'000'000;
/// The maximum value of `--trace-last`.
constexpr i64 max_retained_trace_lines = 1'000'000;
/// The maximum number of calls in one sweep.
constexpr i64 max_sweep_calls = i64{1} << 28;

}  // namespace wick::bench::session::limits
