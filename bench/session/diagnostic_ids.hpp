#pragma once

#include "assembler/engine/diagnostic_ids.hpp"
#include "bench/debug/diagnostic_ids.hpp"
#include "linker/formats/diagnostic_ids.hpp"

namespace wick::diag {

// Errors in an option or in the value of a test key. The lower layers declare `syntax_error`, `undefined_symbol` and
// `value_out_of_range`.
WICK_DIAGNOSTIC(invalid_address_range);
WICK_DIAGNOSTIC(invalid_machine_setting);
WICK_DIAGNOSTIC(invalid_screen_format);
WICK_DIAGNOSTIC(missing_sound_chip);
WICK_DIAGNOSTIC(no_code_to_run);
WICK_DIAGNOSTIC(unknown_keyboard_key);

// The reasons why a run fails.
WICK_DIAGNOSTIC(address_not_reached);
WICK_DIAGNOSTIC(cycle_limit_reached);
WICK_DIAGNOSTIC(program_crashed);
WICK_DIAGNOSTIC(stack_paged_out);
WICK_DIAGNOSTIC(unexpected_exit);
WICK_DIAGNOSTIC(unsupported_machine_feature);

// Warnings.
WICK_DIAGNOSTIC(budget_not_checked);
WICK_DIAGNOSTIC(snapshot_not_resumable);
WICK_DIAGNOSTIC(undeclared_size);
WICK_DIAGNOSTIC(routine_not_in_memory);

}  // namespace wick::diag
