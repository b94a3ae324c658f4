#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(disk_cannot_be_saved);

}  // namespace wick::diag
