#pragma once

#include <memory>
#include <vector>

#include "bench/sound/track.hpp"

namespace wick::bench::sound {

constexpr u32 output_sample_rate = 44'100;

struct Audio {
    unsigned channel_count = 1;  ///< 2 on the STE
    std::vector<i16> samples;    ///< interleaved, at `output_sample_rate`
};

/// Synthesizes `track` from `start_clock` to `end_clock`. Throws Error if that exceeds `limits::audio_seconds`.
Audio synthesize_audio(const SoundTrack& track, Cycles start_clock, Cycles end_clock);

/// Synthesizes consecutive recordings as one sound, while the machine runs.
class AudioStream {
public:
    explicit AudioStream(Model model);
    ~AudioStream();

    /// Appends `track` to the sound, and returns the samples that are new. They lag by up to 30 ms.
    Audio synthesize_track(const SoundTrack& track);

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Returns `audio` as a 16-bit PCM WAV file.
Bytes encode_wav(const Audio& audio);

}  // namespace wick::bench::sound
