#pragma once

#include <set>
#include <vector>

#include "bench/session/run.hpp"

namespace wick::editor::player {

/// What the user does during one frame.
struct FrameInput {
    std::set<std::size_t> key_indices;  ///< the keys that are down, as indices into InputInterface::get_key_names
    bench::MouseMovement mouse_movement;

    bool has_mouse_movement() const { return mouse_movement.x != 0 || mouse_movement.y != 0; }
    bool is_idle() const { return key_indices.empty() && !has_mouse_movement(); }
};

/// The input of a run, in the form that a test file has. The machine receives input only from this log, and by the
/// same rules as in a test, so a replay and a written test are the same run.
class InputLog {
public:
    /// Replaces the input from `frame` on with `input`. A key that was also down in `previous_frame`, the last at which
    /// the machine stopped, has been down in between.
    void record_input(i64 previous_frame, i64 frame, const FrameInput& input);
    /// Removes the input from `frame` on.
    void discard_from(i64 frame);
    /// Makes the changes of the starts of the frames from `first_frame` to `last_frame`.
    void apply_input(bench::InputInterface& machine, i64 first_frame, i64 last_frame) const;

    bool has_input_from(i64 frame) const;
    /// Returns the presses in the order of their first frames. Each has a `last_frame`.
    const std::vector<bench::session::KeyPress>& get_presses() const { return presses_; }

private:
    std::vector<bench::session::KeyPress> presses_;
};

}  // namespace wick::editor::player
