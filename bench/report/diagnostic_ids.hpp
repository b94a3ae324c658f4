#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(invalid_baseline);

}  // namespace wick::diag
