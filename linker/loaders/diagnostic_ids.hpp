#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(invalid_loading_screen);
WICK_DIAGNOSTIC(loader_memory_conflict);
WICK_DIAGNOSTIC(unloadable_program);

}  // namespace wick::diag
