#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

// Errors in a test file or in the files that it names.
WICK_DIAGNOSTIC(cannot_update_expected_file);
WICK_DIAGNOSTIC(conflicting_test_keys);
WICK_DIAGNOSTIC(ineffective_check);
WICK_DIAGNOSTIC(misnamed_test_file);
WICK_DIAGNOSTIC(ineffective_input);
WICK_DIAGNOSTIC(invalid_budget_comment);
WICK_DIAGNOSTIC(invalid_expected_file);
WICK_DIAGNOSTIC(invalid_sweep);
WICK_DIAGNOSTIC(invalid_test_path);
WICK_DIAGNOSTIC(invalid_test_value);
WICK_DIAGNOSTIC(invalid_toml);
WICK_DIAGNOSTIC(missing_expected_file);
WICK_DIAGNOSTIC(missing_test_key);
WICK_DIAGNOSTIC(no_tests_found);
WICK_DIAGNOSTIC(silent_sound_file);
WICK_DIAGNOSTIC(unknown_test_key);

// Failed checks.
WICK_DIAGNOSTIC(arrival_cycle_mismatch);
WICK_DIAGNOSTIC(budget_exceeded);
WICK_DIAGNOSTIC(budget_not_measured);
WICK_DIAGNOSTIC(call_count_mismatch);
WICK_DIAGNOSTIC(console_mismatch);
WICK_DIAGNOSTIC(cycle_count_mismatch);
WICK_DIAGNOSTIC(exit_code_mismatch);
WICK_DIAGNOSTIC(frame_mismatch);
WICK_DIAGNOSTIC(memory_mismatch);
WICK_DIAGNOSTIC(same_as_mismatch);
WICK_DIAGNOSTIC(screen_mismatch);
WICK_DIAGNOSTIC(sound_mismatch);
WICK_DIAGNOSTIC(stack_limit_exceeded);
WICK_DIAGNOSTIC(stop_mismatch);
WICK_DIAGNOSTIC(unset_state);
WICK_DIAGNOSTIC(value_mismatch);
WICK_DIAGNOSTIC(value_not_preserved);
WICK_DIAGNOSTIC(write_not_allowed);

}  // namespace wick::diag
