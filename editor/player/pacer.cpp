#include "editor/player/pacer.hpp"

#include <algorithm>
#include <utility>

namespace wick::editor::player {

void Pacer::queue_audio(const bench::sound::Audio& audio) {
    constexpr Seconds target_latency{0.05}, max_latency{0.25}, correction_period{4};
    constexpr double max_correction = 0.005;
    const std::optional<Seconds> latency = window_.get_queued_audio_duration();
    if (!latency || *latency > max_latency) return;

    std::vector<i16> samples;
    if (*latency == Seconds::zero())
        samples.resize(2 * static_cast<std::size_t>(target_latency.count() * bench::sound::output_sample_rate));
    for (const i16 sample : audio.samples) samples.insert(samples.end(), 2 / audio.channel_count, sample);
    window_.queue_audio(samples);
    // The audio device has its own clock, so the machine follows it within this tolerance.
    stretch_factor_ = 1 + std::clamp((*latency - target_latency) / correction_period, -max_correction, max_correction);
}

bool Pacer::add_time(Seconds duration) {
    constexpr Seconds max_lag{0.2};
    constexpr int max_skipped_picture_count = 4;
    const Seconds now = window_.get_time();
    // The time of a longer delay, such as a rebuild, is not made up for.
    if (now > deadline_ + max_lag) deadline_ = now;
    deadline_ += duration * std::exchange(stretch_factor_, 1);
    const bool is_late = now > deadline_ && skipped_picture_count_ < max_skipped_picture_count;
    skipped_picture_count_ = is_late ? skipped_picture_count_ + 1 : 0;
    return !is_late;
}

void Pacer::wait_for_deadline() { window_.sleep_until(deadline_); }

}  // namespace wick::editor::player
