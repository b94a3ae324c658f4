#pragma once

#include <deque>
#include <limits>

#include "editor/dap/breakpoint_search.hpp"
#include "editor/dap/step_filter.hpp"
#include "editor/history/finding_recorder.hpp"

namespace wick::editor::dap {

/// The end of a motion.
struct Stop {
    std::string_view reason;  ///< as in the protocol's `stopped` event
    std::string description;
    std::vector<int> breakpoint_ids;
    std::optional<Diagnostic> exception;
    std::optional<i32> exit_code;  ///< if it is set, the session ends
};

struct StopOptions {
    bool stops_on_findings = false;
    bool stops_on_exit = false;
    bool is_debugging = true;  ///< if false, nothing stops the program
};

/// Moves a program forwards and backwards. A motion runs in short slices, between which requests can be served.
class Debugger {
public:
    /// `session` has not run yet. It and `breakpoints` must outlive the debugger.
    Debugger(bench::session::Session& session, history::InputLog inputs, std::vector<Breakpoint>& breakpoints);

    const bench::session::Session& get_session() const { return session_; }
    const LineTable& get_line_table() const { return lines_; }
    /// A search may leave the machine at another position: call `restore_position` before reading its state.
    history::Timeline& get_timeline() { return timeline_; }
    const history::Timeline& get_timeline() const { return timeline_; }
    void restore_position() { timeline_.seek(position_.clock); }
    Position get_position() const { return position_; }
    /// Returns the cycles from the previous stop to the present position. It is negative after going back.
    Cycles get_elapsed_cycles() const { return position_.clock - previous_stop_.clock; }
    /// Returns the frame and the beam position of the previous stop.
    std::pair<i64, bench::BeamPosition> get_previous_beam() const {
        return {previous_stop_.frame, previous_stop_.beam};
    }

    /// Stops at `clock` before any motion.
    Stop stop_at_entry(Cycles clock, std::string description);
    /// Returns the clock of the first finding of `--check` up to the recorded `end_clock`.
    std::optional<Cycles> find_first_finding(Cycles end_clock);

    void start_motion(Motion motion, bool is_by_instruction = false);
    bool is_running() const { return motion_.has_value(); }
    /// Continues the motion for some milliseconds.
    std::optional<Stop> run_slice();
    Stop pause();

    /// Changes the machine at the present position, which discards the recorded future.
    void apply_edit(std::function<void(bench::Machine&)> change, std::vector<bench::MemoryRange> written_ranges);

    /// Returns the output of log points since the previous call.
    std::string take_log() { return std::exchange(log_, {}); }

    StopOptions options;

private:
    static constexpr std::size_t outermost_call_level = std::numeric_limits<std::size_t>::max();

    struct StopTime {
        Cycles clock = 0;
        i64 frame = 0;
        bench::BeamPosition beam;
    };
    struct CompletedStep {
        Position origin;
        Position end;
        bool is_by_instruction = false;
    };

    // debugger.cpp
    StopTime get_stop_time() const;
    bool is_at_end() const { return timeline_.get_end() && position_.clock >= timeline_.get_end()->clock; }
    std::size_t count_entered_calls() const;
    /// Ends the motion at `clock`. The position's `call_level` is limited to the macro calls that begin there.
    Stop finish_motion(Cycles clock, Stop stop, std::size_t call_level = 0);
    Stop make_end_stop();
    Stop make_hit_stop(std::span<const Hit> hits, Cycles clock);
    bool is_satisfied(const Hit& hit);
    bool count_hit(const Hit& hit);
    /// Checks a further part of the run. Returns whether the findings up to `clock` are known, or not required.
    bool prepare_findings(Cycles clock);
    /// Returns the findings from `start` to before `end`.
    std::span<const history::FindingRecorder::Finding> list_findings(Cycles start, Cycles end) const;
    Stop make_finding_stop(const history::FindingRecorder::Finding& finding);

    // motions.cpp
    std::optional<Stop> take_immediate_step();
    Cycles take_window_size();
    std::optional<Stop> run_forward_slice();
    std::optional<Stop> step_back_slice();
    std::optional<Stop> run_back_slice();
    std::optional<Stop> find_last_stop(std::span<const Hit> hits);

    bench::session::Session& session_;
    std::vector<Breakpoint>& breakpoints_;
    LineTable lines_;
    history::Timeline timeline_;
    std::optional<history::FindingRecorder> findings_;
    std::string log_;

    Position position_;
    StopTime previous_stop_, last_stop_;
    bool has_stopped_ = false;  ///< a breakpoint at the origin of a motion is skipped, unless nothing has stopped there
    Cycles reported_finding_clock_ = -1;
    /// The last stop that a step did not cause. Steps also end there, so that stepping back and forward returns to it.
    Cycles extra_stop_clock_ = 0;
    std::deque<CompletedStep> steps_over_;  ///< stepping back undoes these

    std::optional<Motion> motion_;
    bool is_by_instruction_ = false;
    Position origin_;
    std::optional<StepFilter> step_filter_;
    Cycles window_size_ = 0;  ///< the cycles that the next slice searches
};

}  // namespace wick::editor::dap
