#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(invalid_sound_file);
WICK_DIAGNOSTIC(sound_limit);

// Warnings.
WICK_DIAGNOSTIC(incomplete_register_dump);

}  // namespace wick::diag
