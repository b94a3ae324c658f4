#pragma once

#include "bench/testing/failure_point.hpp"
#include "editor/dap/debugger.hpp"
#include "editor/dap/protocol.hpp"
#include "editor/history/request_inputs.hpp"

namespace wick::editor::dap {

/// A program that is ready to run, as the arguments of a `launch` request specify it.
struct Launch {
    /// Where the debugging of a test starts.
    struct TestStart {
        /// If it is empty, the start is the first finding of `--check`, or else `latest_clock`.
        std::optional<bench::testing::FailurePoint> point;
        Cycles latest_clock = 0;  ///< the start of the step's call, or else the end of the step
        std::string description;
    };

    std::unique_ptr<bench::session::LoadedProgram> program;
    std::optional<bench::session::Session> session;
    history::InputLog inputs;
    std::optional<TestStart> test_start;
    std::vector<Diagnostic> diagnostics;  ///< the warnings, and the failures of a test
    bool stops_on_entry = false;
    bool is_checked = false;
    bool is_debugging = true;
};

/// Builds and loads the program. A test is also run, to find its first failure. Writes no file. Throws Error or
/// RequestError.
Launch prepare_launch(const Json& arguments);

/// Returns the position that `start` denotes in the run of `debugger`.
Cycles find_test_start(Debugger& debugger, const Launch::TestStart& start);

}  // namespace wick::editor::dap
