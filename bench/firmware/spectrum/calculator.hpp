#pragma once

#include "bench/spectrum/firmware_interface.hpp"

namespace wick::bench::firmware::spectrum {

/// Executes the operation of the calculator (RST $28) that the word at SP points to, and advances that word. Sets BC to
/// the count for the ROM's delay loop, and the carry flag after end-calc. Only the operations whose results equal those
/// of Sinclair's ROM to the last bit are implemented; any other returns a Termination.
std::optional<bench::spectrum::Termination> execute_calculator_operation(bench::spectrum::HostContext& host);

}  // namespace wick::bench::firmware::spectrum
