#pragma once

#include "bench/machine.hpp"

namespace wick::bench::testing {

/// Returns whether the firmware of `machine`, which is not executing a firmware call, uses `address` only for
/// temporary values. The firmware's stacks are not included.
bool is_firmware_scratch(const Machine& machine, LinearAddress address);

}  // namespace wick::bench::testing
