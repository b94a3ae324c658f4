// The observer interface: analyses read the recorded steps and accesses of a run, one batch at a time.
#pragma once

#include "bench/machine.hpp"

namespace wick::bench::debug {

/// Consecutive steps of a run that all start in the same frame.
struct StepBatch {
    std::span<const Step> steps;
    std::span<const MemoryAccess> accesses;
    std::span<const DeviceEvent> device_events;  ///< empty unless an observer needs them
    i64 frame = 0;
    Cycles clock = 0;           ///< at the first step
    BeamPosition beam;          ///< at the first step
    Cycles frame_cycle = 0;     ///< at the first step
    u32 sp = 0;                 ///< before the first step
    LinearAddress next_pc = 0;  ///< after the last step

    u32 get_sp_before(std::size_t step_index) const { return step_index == 0 ? sp : steps[step_index - 1].sp; }
    LinearAddress get_pc_after(std::size_t step_index) const {
        return step_index + 1 < steps.size() ? steps[step_index + 1].pc : next_pc;
    }

    /// Calls `visit(index, accesses)` for each step in turn.
    template <typename Visitor>
    void for_each_step(Visitor visit) const {
        std::size_t end = 0;
        for (std::size_t step_index = 0; step_index < steps.size(); ++step_index) {
            const std::size_t start = end;
            while (end < accesses.size() && accesses[end].step_index <= step_index) ++end;
            visit(step_index, accesses.subspan(start, end - start));
        }
    }
};

/// An analysis of a run. It never modifies the machine.
class Observer {
public:
    /// With `addresses`, the recording merges accesses.
    enum class DetailLevel : u8 { steps, addresses, accesses, single_steps };

    virtual ~Observer() = default;

    /// Returns the recording detail that the observer requires. Each level includes the lower ones and is slower.
    virtual DetailLevel get_detail_level() const = 0;
    virtual bool needs_device_events() const { return false; }
    /// Signals that the program or a called routine is about to start. It may be called many times.
    virtual void begin_run(const Machine& /*machine*/) {}
    /// Processes `batch`. `machine` is in the state after its last step.
    virtual void process_batch(const StepBatch& batch, const Machine& machine) = 0;
    /// Signals that the program or routine announced by `begin_run` has stopped.
    virtual void end_run(const Machine& /*machine*/, StopReason /*stop*/) {}
};

/// Runs a machine under any number of observers, which it does not own. Without observers, nothing is recorded.
class ObserverSet {
public:
    void add_observer(Observer& observer);
    bool empty() const { return observers_.empty(); }

    /// Calls `begin_run` on each observer. Call it after booting and after starting a routine call.
    void begin_run(const Machine& machine);
    /// Runs `machine` as its own `run` does, but passes each batch to the observers. Never stops for a full recording.
    StopReason run(Machine& machine, const RunLimit& limit);
    void end_run(const Machine& machine, StopReason stop);

private:
    StopReason record_batch(Machine& machine, const RunLimit& limit, StepBatch& batch);

    std::vector<Observer*> observers_;
    bool needs_device_events_ = false;
    DeviceLog device_log_;  ///< used unless the machine already has a log
    Observer::DetailLevel detail_ = Observer::DetailLevel::steps;
    Recording recording_{0, false};
};

}  // namespace wick::bench::debug
