#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(cannot_read_file);
WICK_DIAGNOSTIC(cannot_write_file);
WICK_DIAGNOSTIC(file_too_large);
WICK_DIAGNOSTIC(invalid_png);
WICK_DIAGNOSTIC(output_conflict);

}  // namespace wick::diag
