#pragma once

#include <array>
#include <vector>

#include "bench/sound/recorder.hpp"

namespace wick::bench::profiler {

/// The data that page/sound.js draws, with one entry for each frame of a SoundTrack.
struct SoundPanel {
    i64 first_frame = 0;
    std::vector<i32> peaks;  ///< the largest magnitude of a 16-bit sample
    /// For each PSG channel: its frequency in hertz, which is 0 for noise, and its volume from 0 to 16.
    std::array<std::vector<std::array<i32, 2>>, 3> notes;
};

/// Finishes the recording. The panel is empty if that is silent, or too long to synthesize.
SoundPanel make_sound_panel(sound::SoundRecorder& recorder);

}  // namespace wick::bench::profiler
