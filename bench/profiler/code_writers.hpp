#pragma once

#include "bench/profiler/profile.hpp"
#include "bench/session/run.hpp"

namespace wick::bench::profiler {

/// Sets the `writers` of each routine of `profile` that has no label and that the program wrote during the run. If
/// there may be such a routine, it replays `request`.
void name_code_writers(Profile& profile, const session::Session& session, const session::RunRequest& request);

}  // namespace wick::bench::profiler
