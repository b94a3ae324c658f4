// The machine has no breakpoints while it is debugged. They are found in the recorded steps, in either direction.
#pragma once

#include "editor/dap/breakpoint.hpp"
#include "editor/history/timeline.hpp"

namespace wick::editor::dap {

/// An arrival at a breakpoint, before its conditions are evaluated.
struct Hit {
    /// The adjacent bus accesses of one step within the watched range, up to four bytes.
    struct DataAccess {
        LinearAddress address = 0;
        u32 size = 0;
        u32 value = 0;
        bench::AccessKind kind = bench::AccessKind::read;
        bench::BusMaster master = bench::BusMaster::cpu;
    };

    /// Where conditions are evaluated, and a run stops: before an instruction, and after a data access.
    Cycles clock = 0;
    Cycles step_clock = 0;  ///< where a reverse run stops: before the instruction that makes a data access
    Breakpoint* breakpoint = nullptr;
    const Trigger* trigger = nullptr;  ///< null for a beam position
    LinearAddress pc = 0;
    DataAccess access{};

    bool is_data_access() const { return trigger != nullptr && trigger->type != history::AccessType::execute; }
};

/// Finds the hits in a part of one interval of a timeline.
class BreakpointSearch {
public:
    /// Selects the breakpoints that `accesses`, the summary of the interval, does not rule out.
    BreakpointSearch(std::span<Breakpoint> breakpoints, const history::AccessSummary& accesses,
                     bool includes_log_points);

    bool may_have_hits() const { return !code_hits_.empty() || !data_hits_.empty() || !beam_breakpoints_.empty(); }
    /// Returns the hits of the steps from the position `start` to before `end`, in clock order. Moves the machine.
    std::vector<Hit> find_hits(history::Timeline& timeline, Cycles start, Cycles end) const;

private:
    void add_step_hits(const history::ReplayedStep& step, const bench::Machine& machine, std::vector<Hit>& hits) const;

    // These hits have only a breakpoint and a trigger.
    std::vector<Hit> code_hits_;  ///< sorted by `pc`
    std::vector<Hit> data_hits_;
    std::vector<Breakpoint*> beam_breakpoints_;
};

}  // namespace wick::editor::dap
