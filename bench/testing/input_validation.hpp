// Finds inputs of a test that have no effect, so that the test would pass without testing them.
#pragma once

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

/// Returns a message if an assignment of `request` is overwritten by a later one, by one of `later_cells` or by the
/// call. `machine` is restored.
std::optional<std::string> find_overwritten_assignment(const session::RunRequest& request,
                                                       std::vector<session::Cell> later_cells, DebugInterface& machine);

/// Throws Error at an input that the program would never read. `machine` is restored.
void check_inputs_are_effective(const Plan& plan, DebugInterface& machine);

}  // namespace wick::bench::testing
