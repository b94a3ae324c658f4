#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/testing/failure_point.hpp"
#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

/// The cycle statistics of the call of a test, or of a routine or section that has a budget.
struct Measurement {
    std::string name;
    session::Timing timing;
    std::optional<CycleLimit> limit;
    std::optional<u32> byte_count;  ///< the size of the routine, if it was requested and the symbols define it
    bool is_budget = false;         ///< `timing.worst_frame` is valid only for a budget

    /// Returns the limit minus the maximum cycle count, which is negative if the limit is exceeded.
    std::optional<Cycles> get_headroom() const {
        return limit && timing.count != 0 ? std::optional(limit->cycles - timing.max) : std::nullopt;
    }
    bool is_within_limit() const {
        return !limit || timing.count == 0 ||
               (limit->is_satisfied_by(timing.min) && limit->is_satisfied_by(timing.max));
    }
};

struct SweepSummary {
    i64 call_count = 0;
    i64 failure_count = 0;
    std::string first_failing_input;  ///< both inputs are formatted by Sweep::format_input
    std::string slowest_input;
};

struct TestResult {
    Path file;
    u32 line = 0;
    std::string name;
    std::optional<Model> model;
    Cycles cycles_per_frame = 0;
    double seconds = 0;

    std::vector<Diagnostic> failures;
    std::vector<Diagnostic> warnings;
    std::vector<Measurement> measurements;
    std::optional<SweepSummary> sweep;
    std::optional<double> speed_up;    ///< the mean cycle count of the `same_as` routine divided by that of the call
    std::optional<i32> exit_code;      ///< set if an ST program exited
    std::vector<std::string> remarks;  ///< informational lines for the report
    std::optional<FailurePoint> failure_point;

    bool has_passed() const { return failures.empty(); }
    /// Locates the failure that is about to be added, if it is the first.
    void locate_failure(FailurePoint point) {
        if (has_passed()) failure_point = std::move(point);
    }
};

/// A PNG or WAV file that illustrates a failure.
struct DifferenceImage {
    OutputFile file;
    std::size_t failure_index = 0;  ///< an index into TestResult::failures
    std::string_view description = "this image shows the expected screen, the actual screen and the difference";
};

/// The result of a test, and the files that the suite must write for it in test order.
struct Execution {
    TestResult result;
    bool is_complete = false;  ///< the run reached its end and the budgets were evaluated
    std::vector<Located<OutputFile>> updated_files;
    std::vector<DifferenceImage> difference_images;
    std::vector<std::size_t> evaluated_comments;  ///< indices into LoadedProgram::budgets
    std::vector<Path> inputs;                     ///< excludes the inputs of the program and the expected files
    std::vector<Path> expected_files;
    std::size_t reported_finding_count = 0;  ///< the findings of `check` that earlier steps have reported
};

/// A view of a run that has ended.
struct FinishedRun {
    const Plan& plan;
    const session::Session& session;     ///< in its final state
    const session::RunRequest& request;  ///< reproduces the run
    const session::RunResult& result;
};

}  // namespace wick::bench::testing
