#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(executes_data);
WICK_DIAGNOSTIC(interrupt_deadlock);
WICK_DIAGNOSTIC(invalid_return);
WICK_DIAGNOSTIC(missing_stabiliser);
WICK_DIAGNOSTIC(register_changed_by_firmware);
WICK_DIAGNOSTIC(rom_write);
WICK_DIAGNOSTIC(snow);
WICK_DIAGNOSTIC(stack_overwrites_code);
WICK_DIAGNOSTIC(unbalanced_stack);
WICK_DIAGNOSTIC(uninitialized_read);

}  // namespace wick::diag
