#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(spectrum_incompatible_medium);
WICK_DIAGNOSTIC(spectrum_rom_address);
WICK_DIAGNOSTIC(spectrum_rom_size);

}  // namespace wick::diag
