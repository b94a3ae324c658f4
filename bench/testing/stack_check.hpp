// The key `max_stack`, and the check that a call leaves nothing on the stack.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_max_stack_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_stack_assertion(const Plan& plan, const session::Session& session);
std::unique_ptr<Assertion> make_stack_balance_assertion(const Plan& plan, const session::Session& session);

/// Returns whether `cell` is the stack pointer, under any of its names.
bool is_stack_pointer(const session::Cell& cell, const Machine& machine);
/// Returns the value of SP after a balanced return from the call that gave `result`.
u32 get_balanced_sp(const session::RunResult& result, Cpu cpu);

}  // namespace wick::bench::testing
