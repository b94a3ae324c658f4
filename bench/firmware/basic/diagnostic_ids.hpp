#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(basic_control_flow);
WICK_DIAGNOSTIC(basic_invalid_value);
WICK_DIAGNOSTIC(basic_limit);
WICK_DIAGNOSTIC(basic_load_failed);
WICK_DIAGNOSTIC(basic_syntax);
WICK_DIAGNOSTIC(basic_unsupported);

}  // namespace wick::diag
