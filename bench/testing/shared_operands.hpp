#pragma once

#include <functional>

#include "bench/session/session.hpp"

namespace wick::bench::testing {

/// Returns whether the byte of code at `address` passes a value to a shared subroutine: the subroutine that contains it
/// does not patch it itself, and is also called by an instruction for which `is_compared_code` is false. Such a byte is
/// a variable that the rest of the program can observe. `machine` holds the code.
bool is_shared_operand(const session::ProgramSymbols& symbols, const Machine& machine, LinearAddress address,
                       const std::function<bool(LinearAddress)>& is_compared_code);

}  // namespace wick::bench::testing
