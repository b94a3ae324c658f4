#pragma once

#include "assembler/engine/assembly.hpp"

namespace wick::assembler {

/// Applies --no-warning and --werror of `options` to `warnings` that do not come from the assembler, and returns those
/// that remain. Throws Error if they are errors.
std::vector<Diagnostic> filter_warnings(std::vector<Diagnostic> warnings, const engine::AssemblyOptions& options);

}  // namespace wick::assembler
