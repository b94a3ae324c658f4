#pragma once

#include "bench/session/operands.hpp"

namespace wick::bench::testing {

/// Returns the number of bytes from `routine` to the first label that its code neither falls through to nor branches
/// to.
std::optional<u32> measure_routine_size(const session::Session& session, const session::Address& routine);

}  // namespace wick::bench::testing
