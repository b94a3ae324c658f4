// A step of a test has up to two phases: the run to its goal, and its call. The test changes the machine only at the
// start of a phase, so a checkpoint from there and the step's keys are enough to replay it.
#pragma once

#include "bench/session/run.hpp"

namespace wick::editor::history {

/// Runs `step` on `session`, without its earlier steps and `observers`. `on_start` is called when the machine is
/// ready for a phase, before the key events of a run's first frame. `on_end`, which may be empty, follows each phase.
bench::session::RunResult run_step_phases(bench::session::Session& session, bench::session::RunRequest step,
                                          std::function<void()> on_start, std::function<void()> on_end = {});

}  // namespace wick::editor::history
