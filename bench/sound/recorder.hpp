#pragma once

#include <optional>
#include <span>

#include "bench/machine.hpp"
#include "bench/sound/track.hpp"

namespace wick::bench::sound {

/// The writes of a beeper or sample engine, to the level register that has the most intervals.
struct EngineTiming {
    u8 register_index = 0;
    WriteIntervals intervals;  ///< `longest_start_clock` is a value of the machine's clock
};

/// Records the sound of a machine's runs. It is reusable, and keeps its buffers between recordings. The machine refers
/// to it from `start` to `finish`, so the machine must not run if the recorder is moved or destroyed in between.
class SoundRecorder {
public:
    /// Discards the previous recording, and starts one at the current time of `machine`.
    void start(Machine& machine);
    bool has_exceeded_limits() const;
    /// Returns the track of the recording in progress, of which only the start is valid.
    const SoundTrack& get_track_start() const { return track_; }
    std::size_t count_events() const { return log_.events.size(); }
    /// Returns the events of the recording in progress, except those of the latest frame that has any.
    std::span<const SoundEvent> get_complete_frame_events();
    /// Removes the first `count` of those events, so that the finished track lacks them.
    void discard_events(std::size_t count);
    /// Puts the discarded `events` back into the finished track.
    void restore_events(std::span<const SoundEvent> events) {
        track_.events.insert(track_.events.begin(), events.begin(), events.end());
    }
    /// Ends the recording, and returns it. The reference is valid until the next `start`. Throws Error if the recording
    /// exceeded a limit.
    const SoundTrack& finish();
    /// Returns the intervals of less than a frame between the writes of the finished recording, if there are any.
    std::optional<EngineTiming> find_engine_timing() const;
    /// Returns whether the finished recording is of a 48K on which the program set a register of the absent AY.
    bool has_lost_psg_writes() const { return has_lost_psg_writes_; }
    /// Converts `clock` from the track's time to the machine's.
    Cycles to_machine_clock(Cycles clock) const { return clock - log_.clock_offset; }

private:
    void remove_lost_psg_writes();

    Machine* machine_ = nullptr;
    SoundLog log_;
    SoundTrack track_;
    bool has_lost_psg_writes_ = false;
    u32 discarded_register_mask_ = 0;
};

}  // namespace wick::bench::sound
