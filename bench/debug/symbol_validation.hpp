#pragma once

#include "bench/debug/source_map.hpp"
#include "bench/machine.hpp"

namespace wick::bench::debug {

/// Returns the first line of `map` whose instruction is not in the memory of `machine`, or null. A line may differ if
/// it is in an overlay, or if an instruction has its address as a data operand, as self-modifying code does.
const linker::object::LineSpan* find_mismatched_line(const SourceMap& map, const Machine& machine);

}  // namespace wick::bench::debug
