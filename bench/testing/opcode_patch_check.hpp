#pragma once

#include <map>
#include <optional>
#include <string>

#include "bench/testing/compared_routine.hpp"

namespace wick::bench::testing {

/// Finds an opcode that the tested routine leaves patched, and that a call with other inputs executes without rewriting
/// it. Each call of a sweep starts from the initial state, so the results do not show this fault.
class OpcodePatchCheck {
public:
    /// Neither routine has been called yet.
    OpcodePatchCheck(const Plan& plan, const ComparedRoutine& tested, const ComparedRoutine& reference);

    /// Returns a message for such an opcode in the last call, unless the reference routine also left one patched.
    std::optional<std::string> find_difference();

private:
    /// Returns the index of a call that executes the initial value of `address`. Only a sample of the calls is
    /// searched.
    std::optional<i64> find_dependent_call(LinearAddress address);

    const Plan& plan_;
    const ComparedRoutine& tested_;
    const ComparedRoutine& reference_;
    /// The initial states, which are absent if the test has only one input.
    std::optional<session::Session> initial_session_;
    std::unique_ptr<Machine> initial_reference_machine_;
    /// The first sampled call that executes the initial value of each address. It is filled on first use.
    std::optional<std::map<LinearAddress, i64>> dependent_calls_;
};

}  // namespace wick::bench::testing
