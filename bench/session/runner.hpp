#pragma once

#include "bench/debug/observer.hpp"
#include "bench/session/arrival_counter.hpp"
#include "bench/session/keyboard.hpp"
#include "bench/session/scenario_state.hpp"
#include "bench/session/stopwatch_set.hpp"

namespace wick::bench::session {

/// Executes the phases of a RunRequest separately, so that a sweep can repeat the call.
class Runner {
public:
    /// `session` and `request` must outlive the runner.
    Runner(Session& session, const RunRequest& request);

    /// Does everything but the call: runs to `frames` or `until`, or to the exit if the request has neither and no
    /// call, and applies the pokes and assignments. Calls `on_start` before the machine runs. If the session has run
    /// before, it continues from there.
    RunResult run_initial_phase(const std::function<void()>& on_start = {});
    /// Returns whether the request has a call and `initial_result` allows it to be made.
    bool should_make_call(const RunResult& initial_result) const;
    void assign_cell(const Cell& cell, i64 value);
    /// Calls a routine. `result` is reused so that a sweep need not allocate.
    void call_routine(const Address& routine, std::optional<Cycles> at_cycle, RunResult& result);
    void call_routine(const Address& routine, std::optional<Cycles> at_cycle, Cycles cycle_limit, RunResult& result);

private:
    struct Goal {
        i64 frame = std::numeric_limits<i64>::max();
        std::optional<Address> until;
        Cycles cycle_limit = 0;
        bool restarts_limit = false;    ///< each arrival at `until` restarts the cycle limit
        std::optional<u32> entry = {};  ///< cycles are counted from this address, because an interrupt may precede it
        std::optional<u32> counted_arrival = {};  ///< the first arrival here has been counted by the previous step
    };

    void run_main_program(ScenarioState& state, const std::function<void()>& on_start, RunResult& result);
    void continue_measurements(const ScenarioState& state);
    void apply_inputs();
    StopReason run_to_goal(Goal goal, debug::ObserverSet& observers, RunResult& result);
    void collect_measurements(RunResult& result);
    StopReason run_until_stop(const Goal& goal, Cycles deadline, debug::ObserverSet& observers);
    void start_frame(bool applies_key_events = true);

    Session& session_;
    Machine& machine_;
    const RunRequest& request_;
    KeySchedule keys_;
    Breakpoints breakpoints_;
    StopwatchSet stopwatches_;
    std::vector<ArrivalCounter> arrival_counters_;
    debug::ObserverSet initial_observers_;
    debug::ObserverSet call_observers_;
};

}  // namespace wick::bench::session
