#pragma once

#include <optional>
#include <span>

#include "bench/sound/comparison.hpp"
#include "bench/sound/parameters.hpp"

namespace wick::bench::sound {

/// How two tracks are aligned, and how closely their times must agree.
struct TimingRules {
    ComparisonOptions options;
    Cycles frame_cycles = 0;
    Cycles jitter_cycles = 0;  ///< the change in an interval that contention or interrupt latency can cause
    i64 frame_shift = 0;       ///< the actual frame minus the corresponding expected frame
    Cycles clock_shift = 0;    ///< the actual clock minus the corresponding expected clock
    Cycles expected_end_clock = 0;
    Cycles actual_end_clock = 0;
    bool has_contention = false;     ///< the time that an OUT takes depends on the position of the beam
    bool starts_during_run = false;  ///< the recordings may start at different points of a waveform
};

/// The first segments of two sequences that do not correspond. One of them is null if its sequence has ended.
struct SegmentMismatch {
    const Segment* expected = nullptr;
    const Segment* actual = nullptr;
    Cycles offset = 0;           ///< the actual clock minus the expected clock, at the last match
    bool is_interval = false;    ///< the values are equal, and the intervals from the previous match are not
    bool is_drift = false;       ///< the intervals differ by little, but consistently
    Cycles actual_interval = 0;  ///< from the previous match
};

/// Pairs the `expected` and `actual` segments of a parameter of `kind`, and returns the first mismatch.
std::optional<SegmentMismatch> match_segments(ParameterKind kind, std::span<const Segment> expected,
                                              std::span<const Segment> actual, const TimingRules& rules);

/// Returns whether `expected` and `actual` are at the same time, to the precision of a player that runs once a frame.
bool is_same_update(const Segment& expected, const Segment& actual, const TimingRules& rules);

}  // namespace wick::bench::sound
