#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(empty_profile);
WICK_DIAGNOSTIC(missing_argument);
WICK_DIAGNOSTIC(project_file_exists);
WICK_DIAGNOSTIC(unexpected_argument);
WICK_DIAGNOSTIC(unexpected_failure);
WICK_DIAGNOSTIC(unknown_command);
WICK_DIAGNOSTIC(unknown_command_option);

}  // namespace wick::diag
