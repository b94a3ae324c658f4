#pragma once

#include "support/bytes.hpp"

namespace wick {

/// Sends each line of `input` to a debug adapter that has launched a small program. A line `COMMAND ARGUMENTS` is
/// completed to a request, and any other is a whole message. The size of `input` selects the CPU.
void fuzz_debug_adapter(ByteView input);

}  // namespace wick
