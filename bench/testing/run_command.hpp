#pragma once

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

/// Returns the `wick run` command line that makes the cold call `request` with the settings of `plan`. Returns nothing
/// if options cannot express it: after an earlier call, or with an input in a bank that no label selects.
std::optional<std::string> format_run_command(const Plan& plan, const session::Session& session,
                                              const session::RunRequest& request);

}  // namespace wick::bench::testing
