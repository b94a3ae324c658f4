// A run as a list of segments, which can be stopped and resumed at any frame. A test changes the machine only between
// segments: for its pokes, its calls and the returns from them.
#pragma once

#include <optional>
#include <vector>

#include "bench/session/keyboard.hpp"

namespace wick::editor::player {

struct Segment {
    bench::Checkpoint start;
    std::optional<Cycles> end_clock;  ///< unset if the user plays this segment
    bench::session::KeySchedule keys{{}};
    std::size_t step_number = 0;           ///< of the test's step, from 1
    bool continues_previous = false;       ///< the routines that were in progress go on
    bool starts_at_arrival = false;        ///< the machine has already stopped at a breakpoint at the first instruction
    std::optional<Picture> final_picture;  ///< what the test sees, if the segment ends within a frame
};

using Script = std::vector<Segment>;

/// A step of a test, as ExecutionOptions::on_step_run reports it.
struct ExecutedStep {
    bench::session::RunRequest request;
    i64 final_frame = 0;
};

/// Returns the script in which the user plays from the present state of `session`.
Script make_interactive_script(bench::session::Session session);
/// Runs `steps` on `session`, which has not run yet, and returns their segments. If the program can continue after
/// them, a last segment lets the user play on.
Script make_test_script(bench::session::Session session, std::span<const ExecutedStep> steps);

}  // namespace wick::editor::player
