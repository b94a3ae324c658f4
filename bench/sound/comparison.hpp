// Decides whether two tracks sound the same. docs/sound.md states the rules.
#pragma once

#include <optional>
#include <string>

#include "bench/sound/track.hpp"

namespace wick::bench::sound {

struct ComparisonOptions {
    /// How far each interval of a waveform may differ. It replaces the default rules for jitter, pitch and gaps.
    std::optional<Cycles> tolerance;
    /// Both runs were stopped after a number of frames, so a change near the end may be missing from one of them.
    bool is_cut_off = false;
    /// The tracks are of calls of two routines. Times count from the first event of each, and the values of a silent
    /// channel are compared too, because the caller may make them audible.
    bool is_call = false;
};

struct SoundDifference {
    std::string message;  ///< such as "channel B volume: expected 12, got 0"
    i64 frame = 0;        ///< in the actual track, as is `clock`
    Cycles clock = 0;
    Cycles expected_clock = 0;          ///< the corresponding time in the expected track
    u32 register_mask = 0;              ///< bit N is set if the parameter that differs has bits in sound register N
    bool is_missing = false;            ///< the actual track has no change at `clock`, and should have
    std::optional<Cycles> interval;     ///< the length of the actual interval that ends at `clock`, if that is wrong
    std::optional<DmaBlock> dma_block;  ///< the actual block that differs
};

/// Returns the first audible difference between `expected` and `actual`.
std::optional<SoundDifference> find_sound_difference(const SoundTrack& expected, const SoundTrack& actual,
                                                     const ComparisonOptions& options);

}  // namespace wick::bench::sound
