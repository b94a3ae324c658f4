#pragma once

#include <set>

#include "bench/session/run.hpp"

namespace wick::bench::session {

/// The press and release events of all keys, sorted by frame, and the mouse movements.
class KeySchedule {
public:
    explicit KeySchedule(std::span<const KeyPress> presses);

    /// Applies the events from `first_frame` to `last_frame` to `input`. One instruction can pass several frames, if it
    /// starts the blitter.
    void apply_events(InputInterface& input, i64 first_frame, i64 last_frame) const;
    void apply_events(InputInterface& input, i64 frame) const;
    /// Changes `input` from the state that `previous` has in `frame` to the state that this schedule has.
    void apply_differences(InputInterface& input, i64 frame, const KeySchedule& previous) const;
    /// Returns the first frame after `frame` that has an event.
    std::optional<i64> find_next_event_frame(i64 frame) const;

private:
    struct KeyEvent {
        i64 frame;
        bool is_pressed;
        std::size_t key_index;
    };

    std::set<std::size_t> list_pressed_keys(i64 frame) const;

    std::vector<KeyEvent> events_;
    std::vector<KeyPress> movements_;
};

/// Returns a message if a run that ended in `final_frame` for `end_reason` was too short for `press`.
std::optional<std::string> explain_unpressed_key(const KeyPress& press, i64 final_frame, RunEndReason end_reason);

}  // namespace wick::bench::session
