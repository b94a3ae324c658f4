#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(trdos_boot_failed);

}  // namespace wick::diag
