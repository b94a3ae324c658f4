#pragma once

#include "assembler/engine/diagnostic_ids.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(unknown_dialect);
/// Neither the options, a pragma nor the file extension determines the CPU.
WICK_DIAGNOSTIC(unknown_source_cpu);

}  // namespace wick::diag
