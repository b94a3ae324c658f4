#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(conflicting_options);
WICK_DIAGNOSTIC(duplicate_symbol);
WICK_DIAGNOSTIC(empty_program);
WICK_DIAGNOSTIC(extraction_conflict);
WICK_DIAGNOSTIC(invalid_disk_input);
WICK_DIAGNOSTIC(invalid_entry_point);
WICK_DIAGNOSTIC(invalid_option_value);
WICK_DIAGNOSTIC(missing_option);
WICK_DIAGNOSTIC(no_input_objects);
WICK_DIAGNOSTIC(relocation_out_of_range);
WICK_DIAGNOSTIC(section_constraint);
WICK_DIAGNOSTIC(section_does_not_fit);
WICK_DIAGNOSTIC(section_overlap);
WICK_DIAGNOSTIC(stale_symbol_file);
WICK_DIAGNOSTIC(tos_fixed_address);
WICK_DIAGNOSTIC(tos_relocation);
WICK_DIAGNOSTIC(undefined_symbol);
WICK_DIAGNOSTIC(unknown_image_format);
WICK_DIAGNOSTIC(unsupported_image_format);
WICK_DIAGNOSTIC(unused_option);

}  // namespace wick::diag
