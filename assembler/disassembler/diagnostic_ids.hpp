#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(inexact_disassembly);
WICK_DIAGNOSTIC(no_code_to_disassemble);
WICK_DIAGNOSTIC(overlapping_relocation);

}  // namespace wick::diag
