// Finds the state that the earlier calls of a cold scenario have set, and on which a later call may therefore depend.
#pragma once

#include <vector>

#include "bench/session/run.hpp"
#include "bench/testing/register_parts.hpp"

namespace wick::bench::testing {

bool has_earlier_calls(const session::RunRequest& request);

/// Replays the earlier steps of `request`. Returns the memory that they write, and removes from `unset_parts` the
/// registers whose final values do not depend on the initial values of `unset_parts`.
std::vector<MemoryRange> apply_earlier_calls(const session::Session& session, const session::RunRequest& request,
                                             std::vector<RegisterPart>& unset_parts);

}  // namespace wick::bench::testing
