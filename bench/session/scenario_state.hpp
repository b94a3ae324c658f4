// The state that one step of a scenario passes to the next, in addition to that of the machine.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/session/stopwatch.hpp"

namespace wick::bench::session {

/// The CPU state of a program that a call has interrupted.
class SuspendedProgram {
public:
    /// `call_bank` is the bank that the call maps at $C000, if any.
    SuspendedProgram(const Machine& machine, Bank call_bank);

    /// Records that a further call maps `call_bank`.
    void add_call(Bank call_bank) { has_mapped_bank_ |= call_bank != no_bank; }
    /// Restores the registers, and the bank if a call replaced it. Memory, devices and time keep the calls' effects.
    void resume(Machine& machine) const;

private:
    std::vector<u32> register_values_;
    Cycles clock_;
    Bank bank_;
    bool has_mapped_bank_;
};

struct ScenarioState {
    i64 step_count = 0;            ///< the number of steps that have begun
    bool has_program_run = false;  ///< a step has run the program itself, as opposed to calling one of its routines
    bool is_mid_frame = false;     ///< the last step did not end at the start of a frame
    /// The address of the arrival at which the program is stopped. The step that stopped there has counted it.
    std::optional<u32> arrival_pc;
    bool is_arrival_repeated = false;   ///< the PC has been restored, so the machine will stop at `arrival_pc` again
    std::vector<KeyPress> key_presses;  ///< those of the last step
    std::optional<SuspendedProgram> suspended_program;
    /// The timed calls that were in progress at the end of the last step, by TimedSection::name.
    std::map<std::string, Stopwatch::ActiveCalls> active_calls;
};

}  // namespace wick::bench::session
