#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(st_address_outside_ram);
WICK_DIAGNOSTIC(st_boot_failed);

}  // namespace wick::diag
