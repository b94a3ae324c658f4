#pragma once

#include <functional>
#include <optional>

#include "bench/testing/result.hpp"
#include "bench/testing/worker_pool.hpp"

namespace wick::bench::testing {

struct ExecutionOptions {
    bool update_files = false;   ///< write the expected files instead of comparing with them
    bool measure_sizes = false;  ///< set Measurement::byte_count
    std::optional<Path> rom;     ///< overrides the `rom` key
    /// Called periodically, from any thread, with the completed fraction of the test, from 0 to 1.
    std::function<void(double)> on_progress;
    /// Called after each step has run, even if it failed, with the final state and the request that reproduces it. For
    /// a sweep, they are those of the first failing input, or else of the slowest.
    std::function<void(const session::Session&, const session::RunRequest&)> on_step_run;
};

/// The state in which a step of a test starts.
struct StepStart {
    session::Session& session;
    debug::RuntimeChecker* checker = nullptr;  ///< has observed the earlier steps; null without `check`
    bool is_last_step = true;                  ///< `session` is not needed afterwards, and may be moved from
};

struct StepEnd {
    i64 frame = 0;
    session::RunEndReason reason = session::RunEndReason::frames;
};

/// Runs `plan` and adds its outcome to `execution`. Calls are made on copies of the session, so it is left in the state
/// before them. Returns nothing if the run did not end as the plan requires. Throws Error if the plan is invalid.
std::optional<StepEnd> execute_plan(const Plan& plan, const StepStart& start, const ExecutionOptions& options,
                                    WorkerPool& workers, Execution& execution);

}  // namespace wick::bench::testing
