#pragma once

#include "editor/history/replayer.hpp"

namespace wick::editor::history {

/// The inputs that repeat a RunRequest on a machine in its initial state.
struct RequestInputs {
    InputLog inputs;
    Cycles end_clock = 0;     ///< where the request stops
    bool was_called = false;  ///< the last input is the call of the request
};

/// Runs `request`, with its earlier steps, on a copy of `initial_session`, which has not run yet. Each step and each
/// call becomes an input that restores the state in which it begins.
RequestInputs record_request_inputs(const bench::session::Session& initial_session,
                                    const bench::session::RunRequest& request);

}  // namespace wick::editor::history
