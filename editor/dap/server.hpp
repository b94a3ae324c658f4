#pragma once

#include <cstdio>

namespace wick::editor::dap {

/// Serves the Debug Adapter Protocol until the client disconnects or `input` ends. A thread may then still be reading
/// `input`, so the process must exit without closing it.
void run_debug_adapter(std::FILE* input, std::FILE* output);

}  // namespace wick::editor::dap
