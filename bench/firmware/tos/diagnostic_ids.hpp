#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(tos_invalid_image);
WICK_DIAGNOSTIC(tos_invalid_load_address);
WICK_DIAGNOSTIC(tos_program_does_not_fit);
WICK_DIAGNOSTIC(tos_start_failed);
WICK_DIAGNOSTIC(tos_write_outside_directory);

}  // namespace wick::diag
