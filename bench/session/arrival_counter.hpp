#pragma once

#include <optional>

#include "bench/session/breakpoints.hpp"
#include "bench/session/run.hpp"

namespace wick::bench::session {

/// Collects the ArrivalStatistics of one address with breakpoints only.
///
/// Every arrival is a call, except that a routine which a call instruction has entered may branch back to its first
/// instruction. Such an arrival has the same return address and SP, and the call instruction has not been reached
/// again.
class ArrivalCounter {
public:
    ArrivalCounter(const Session& session, Breakpoints& breakpoints, const ArrivalProbe& probe);

    /// Handles a stop before the instruction at the PC.
    void handle_arrival();
    /// Handles a stop that the previous step of a scenario has already counted.
    void handle_counted_arrival();
    /// Returns the statistics and resets them.
    ArrivalStatistics take_statistics();

private:
    struct CallSite {
        u32 pc = 0;
        u32 return_address = 0;
        u32 sp = 0;  ///< after the call
    };

    /// Updates `active_call_` at an arrival, and returns whether the arrival is a new call.
    bool track_call();
    std::optional<u32> find_call_instruction(u32 return_address) const;
    void clear_active_call();

    const Machine& machine_;
    Cpu cpu_;
    Breakpoints& breakpoints_;
    const ArrivalProbe& probe_;
    std::optional<CallSite> active_call_;
    ArrivalStatistics statistics_;
};

}  // namespace wick::bench::session
