// Checks that a step of a cold scenario does not depend on unset state through the results of the calls before it.
//
// UnsetStateCheck varies the state at the start of one call. This check varies the state at the start of the scenario,
// and replays all steps, so values that the earlier calls have copied or computed keep their relations to each other.
#pragma once

#include <optional>

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

/// Returns a failure if the step `plan`, which has passed, fails with other values in the unset state of
/// `initial_session`, which has not run. `screen` is the `screen` key of any step; with it, the screen counts as set.
std::optional<Diagnostic> check_inherited_state(const Plan& plan, const session::Session& initial_session,
                                                const std::optional<Located<ExpectedScreen>>& screen);

}  // namespace wick::bench::testing
