#pragma once

#include "bench/sound/synthesizer.hpp"
#include "editor/player/window.hpp"

namespace wick::editor::player {

/// Keeps the machine's time in step with the host's clock, and the audio queue at a constant length.
class Pacer {
public:
    explicit Pacer(Window& window) : window_(window), deadline_(window.get_time()) {}

    void queue_audio(const bench::sound::Audio& audio);
    /// Adds `duration` of the machine's time, and returns whether there is time to show its picture.
    bool add_time(Seconds duration);
    /// Sleeps until the host's clock has reached the machine's time.
    void wait_for_deadline();

private:
    Window& window_;
    Seconds deadline_;
    double stretch_factor_ = 1;  ///< for the next duration
    int skipped_picture_count_ = 0;
};

}  // namespace wick::editor::player
