#pragma once

#include "bench/comparison/comparison.hpp"
#include "bench/profiler/profile.hpp"

namespace wick::bench::comparison {

/// Matches the labelled routines of two profiles by name. Each session is in the state before its run.
std::vector<RoutineChange> list_routine_changes(const profiler::Profile& old_profile,
                                                const session::Session& old_session,
                                                const profiler::Profile& new_profile,
                                                const session::Session& new_session);

}  // namespace wick::bench::comparison
