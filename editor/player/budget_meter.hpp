#pragma once

#include <optional>
#include <vector>

#include "bench/session/stopwatch_set.hpp"

namespace wick::editor::player {

struct Budget {
    bench::session::TimedSection section;
    Cycles limit = 0;
};

struct BudgetReading {
    std::optional<Cycles> latest_cycles;  ///< the longest execution of the last frame in which one ended
    bench::session::Timing timing;        ///< since the start of the run
    bench::session::Stopwatch::ActiveCalls active_calls;
};

/// Times routines as a test's budgets do, one frame at a time. Its readings are values, so they can be rewound.
class BudgetMeter {
public:
    /// `session` and `budgets` must outlive the meter.
    BudgetMeter(bench::session::Session& session, std::span<const Budget> budgets);

    bool needs_interrupt_stops() const { return stopwatches_.needs_interrupt_stops(); }
    /// Must be called each time that the machine stops.
    void handle_stop(bench::StopReason stop) { stopwatches_.handle_stop(stop); }
    /// Adds the executions since the previous call to `readings`, which is parallel to the budgets.
    void update_readings(std::span<BudgetReading> readings);
    /// Continues from `readings`, after the machine's state was replaced.
    void restore_readings(std::span<const BudgetReading> readings);

private:
    bench::session::Breakpoints breakpoints_;
    bench::session::StopwatchSet stopwatches_;
};

}  // namespace wick::editor::player
