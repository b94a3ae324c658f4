#pragma once

#include "assembler/parser/diagnostic_ids.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(host_access);
WICK_DIAGNOSTIC(lua_error);

}  // namespace wick::diag
