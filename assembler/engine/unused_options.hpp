#pragma once

#include "assembler/engine/front_end.hpp"
#include "assembler/engine/reporter.hpp"

namespace wick::assembler::engine {

/// Warns about each of `options` that had no effect on the source. Call it after the last pass.
void report_unused_options(const AssemblyOptions& options, Cpu cpu, FrontEnd& front_end, Reporter& reporter);

}  // namespace wick::assembler::engine
