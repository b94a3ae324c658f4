// Reverse execution by checkpoints and deterministic replay. Checkpoints are large, so old ones are far apart. Markers
// between them hold what only an observed run can know, so that most of a replay runs at the full speed of the core.
#pragma once

#include <bitset>
#include <functional>
#include <optional>

#include "bench/debug/call_stack.hpp"
#include "editor/history/access_summary.hpp"
#include "editor/history/checkpoint_store.hpp"
#include "editor/history/replayer.hpp"

namespace wick::editor::history {

/// What the machine does not record about the steps that it has run.
struct ControlState {
    bench::debug::CallStack<bench::debug::CallRecord> stack;
    std::optional<LinearAddress> previous_pc;  ///< of the most recent instruction
    Cycles previous_end_clock = 0;             ///< when that instruction ended
};

/// A step of a replay, with the state before it.
struct ReplayedStep {
    const bench::Step& step;
    Cycles clock;
    const ControlState& control;
    std::span<const bench::MemoryAccess> accesses;
};

struct TimelineLimits {
    CheckpointLimits checkpoints{.max_count = 512, .max_size = std::size_t{192} << 20};
    CheckpointLimits markers{.max_count = 8192, .max_size = std::size_t{32} << 20};
};

/// The recorded part of a run, in which a machine can be moved to any position. A position is the clock value at an
/// instruction boundary, or within a wait in HALT or STOP.
class Timeline {
public:
    struct End {
        Cycles clock = 0;
        /// Empty if the CPU waits with every interrupt masked.
        std::optional<bench::StopReason> termination;
    };
    /// The part of the run between two markers.
    struct Interval {
        Cycles start;
        Cycles end;
        const AccessSummary& accesses;  ///< may be a superset; valid until the timeline is extended or edited
    };
    using StepVisitor = std::function<void(const ReplayedStep&)>;

    /// `machine` is in the initial state of the run. It must outlive the timeline, which alone may change it.
    Timeline(bench::Machine& machine, InputLog inputs, const TimelineLimits& limits = {});
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline() = default;

    const bench::Machine& get_machine() const { return machine_; }
    const ControlState& get_control_state() const { return control_; }
    const InputLog& get_inputs() const { return inputs_; }
    /// Returns a machine in the state before the first input.
    std::unique_ptr<bench::Machine> make_initial_machine() const;

    Cycles get_start_clock() const { return checkpoints_.get_entries().front().time; }
    Cycles get_recorded_clock() const { return checkpoints_.get_entries().back().time; }
    /// Returns the end of the run, once it has been recorded.
    const std::optional<End>& get_end() const { return end_; }
    /// Returns the interval that contains the recorded step at `clock`.
    Interval get_interval(Cycles clock) const;

    /// Records until `clock` or the end of the run has been reached. It may move the machine.
    void record_until(Cycles clock);
    /// Moves the machine to the first position at or after `clock`, or to the end of the run. Returns that position.
    Cycles seek(Cycles clock);
    /// Seeks to the start of `frame`, or to the end of the run.
    Cycles seek_frame(i64 frame);
    /// Seeks to `start`, and passes each step before `end` to `visit`. Returns the position after the last step.
    Cycles replay_steps(Cycles start, Cycles end, const StepVisitor& visit, bool needs_accesses = false);

    /// Changes the machine at its present position, and discards the future. If `change` throws, nothing changes.
    void apply_edit(std::function<void(bench::Machine&)> change, std::vector<bench::MemoryRange> written_ranges);

    /// Returns the last video frame that ended before the present position, as the beam drew it.
    Picture render_last_frame() const;

private:
    struct Marker {
        ControlState control;
        i64 frame = 0;
        AccessSummary accesses;  ///< since the previous marker

        void merge_earlier(const Marker& earlier) { accesses.merge(earlier.accesses); }
        std::size_t get_size() const;
    };
    struct Snapshot {
        bench::Checkpoint machine;
        ControlState control;
        std::size_t fixed_size = 0;
        /// An ST's checkpoint shares the other blocks of its RAM with its predecessor.
        std::bitset<1024> written_blocks;

        void merge_earlier(const Snapshot& earlier) { written_blocks |= earlier.written_blocks; }
        std::size_t get_size() const;
    };
    using Entry = CheckpointStore<Snapshot>::Entry;

    /// Updates `control_`, and passes the steps to `visitor_`.
    class StepObserver final : public bench::debug::Observer {
    public:
        StepObserver(Timeline& timeline, DetailLevel detail) : timeline_(timeline), detail_(detail) {}

        DetailLevel get_detail_level() const override { return detail_; }
        void begin_run(const bench::Machine& machine) override;
        void process_batch(const bench::debug::StepBatch& batch, const bench::Machine& machine) override;

    private:
        Timeline& timeline_;
        DetailLevel detail_;
    };

    Snapshot save_snapshot();
    void restore_snapshot(const Entry& entry);
    void close_interval(AccessSummary accesses);
    void record_interval();
    void remove_crashed_call();
    void skip_to_last_marker(Cycles clock);
    void replay_until(Cycles clock, bench::debug::ObserverSet& observers);

    bench::Machine& machine_;
    InputLog inputs_;
    Replayer replayer_{machine_, inputs_};
    bench::Checkpoint initial_state_;
    ControlState control_;
    std::optional<End> end_;
    CheckpointStore<Snapshot> checkpoints_;
    CheckpointStore<Marker> markers_;
    /// Closely spaced checkpoints from the latest replay, which make the next seeks near it short.
    CheckpointStore<Snapshot> replay_cache_{{.max_count = 24, .recent_count = 4}};

    AccessSummaryBuilder summary_builder_;
    bool is_recording_ = false;
    const StepVisitor* visitor_ = nullptr;
    StepObserver step_observer_{*this, StepObserver::DetailLevel::steps};
    StepObserver access_observer_{*this, StepObserver::DetailLevel::accesses};
    bench::debug::ObserverSet no_observers_, step_observers_, access_observers_;
};

}  // namespace wick::editor::history
