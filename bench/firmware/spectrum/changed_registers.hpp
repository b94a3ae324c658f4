#pragma once

#include "assembler/isa/register_set.hpp"

namespace wick::bench::firmware::spectrum {

/// Returns the registers and flags that the 48 BASIC ROM's routine at `entry` may leave with unspecified values. Its
/// results are not included. The set is empty if `entry` is not a documented entry point.
assembler::isa::RegisterSet get_changed_registers(u16 entry);

/// Returns whether the routine at `entry` addresses the system variables through IY. The interrupt routine, which does
/// so only for a key press, is not included.
bool requires_iy(u16 entry);

}  // namespace wick::bench::firmware::spectrum
