#pragma once

#include <optional>

#include "bench/debug/runtime_checker.hpp"
#include "editor/history/timeline.hpp"

namespace wick::editor::history {

/// Runs the checks of `--check` over a timeline, on a machine of its own, and finds the step of each finding.
///
/// A checker's shadow memory cannot go back, so it is not part of the timeline's checkpoints. An edit before the most
/// recent part of the run makes the checks start again.
class FindingRecorder {
public:
    struct Finding {
        Cycles clock = 0;  ///< the start of the step at which the fault was detected, or the end of the run
        Diagnostic diagnostic;
    };

    /// `timeline` and `map` must outlive the recorder.
    FindingRecorder(const Timeline& timeline, const bench::debug::SourceMap& map);

    /// Checks a further part of the run, of bounded length, unless the findings up to `clock` are known. Returns
    /// whether they are known. `clock` must have been recorded.
    bool advance_towards(Cycles clock);
    /// Must be called after the timeline has been edited at `clock`.
    void handle_edit(Cycles clock);
    /// Returns the findings in clock order.
    const std::vector<Finding>& get_findings() const { return findings_; }

private:
    void restart();
    void restore_part_start();
    void run_checker(Cycles end_clock, bool is_single_stepping);
    void add_new_findings(Cycles clock);

    const Timeline& timeline_;
    const bench::debug::SourceMap& map_;
    std::unique_ptr<bench::Machine> machine_;
    std::optional<bench::debug::RuntimeChecker> checker_;
    bool has_checked_end_ = false;
    std::vector<Finding> findings_;

    // The state at the start of the part that was checked last.
    std::optional<Cycles> part_start_clock_;
    bench::Checkpoint part_start_state_;
    std::optional<bench::debug::RuntimeChecker> part_start_checker_;
};

}  // namespace wick::editor::history
