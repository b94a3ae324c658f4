#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(rom_boot_failed);
WICK_DIAGNOSTIC(tape_boot_failed);

}  // namespace wick::diag
