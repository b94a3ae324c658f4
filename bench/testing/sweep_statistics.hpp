#pragma once

#include <functional>

#include "bench/testing/result.hpp"
#include "bench/testing/routine_caller.hpp"
#include "bench/testing/worker_pool.hpp"

namespace wick::bench::testing {

/// The accumulated results of consecutive calls of a sweep.
struct SweepStatistics {
    SweepTiming call_timing;
    session::Timing reference_timing;  ///< of the `same_as` routine
    std::vector<SweepTiming> budget_timings;
    i64 failure_count = 0;
    std::optional<i64> first_failure_index;
    std::optional<i64> aborted_call_index;  ///< a call that ended the sweep: see RoutineCaller::has_aborted
    bool has_written_results = false;       ///< a routine wrote something that `results` lists

    /// Makes the call `call_index` and accumulates its result.
    void add_call(RoutineCaller& caller, i64 call_index, Verdict& verdict);
    /// Adds the statistics of the calls that follow these.
    void merge(const SweepStatistics& later);
};

/// Makes all calls of `plan` in parallel. The result does not depend on the number of threads.
SweepStatistics run_sweep(const Plan& plan, const session::Session& initial_session,
                          const debug::RuntimeChecker* checker, WorkerPool& workers,
                          const std::function<void(double)>& on_progress);

/// Adds the measurements, the sweep summary and the remarks for the calls of `plan` to `result`.
void summarize_calls(const Plan& plan, const SweepStatistics& statistics, std::optional<u32> routine_bytes,
                     TestResult& result);

}  // namespace wick::bench::testing
