// The keys `stop` and `exit_code`, and the rules for a program that exits.
#pragma once

#include "bench/testing/assertion.hpp"
#include "bench/testing/result.hpp"

namespace wick::bench::testing {

void parse_stop_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_exit_code_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_stop_assertion(const Plan& plan, const session::Session& session);

/// Checks a program that exited before any call. Returns false, after adding a failure to `result`, if the test does
/// not allow the exit.
bool check_program_exit(const FinishedRun& run, TestResult& result);
/// Records the exit code in `result`. Returns false, after adding a failure, if it is not 0 and the test does not
/// allow that. `is_early` means that the program exited before the requested number of frames.
bool check_exit_code(const FinishedRun& run, bool is_early, TestResult& result);

}  // namespace wick::bench::testing
