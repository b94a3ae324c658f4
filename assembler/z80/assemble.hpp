#pragma once

#include "assembler/engine/assembly.hpp"

namespace wick::assembler::z80 {

/// Assembles `text`, the contents of the file `name`. `options.dialect` is a dialect of this CPU, or unset if neither
/// the user nor the source named one.
engine::Assembly assemble_text(const Path& name, Bytes text, const engine::AssemblyOptions& options);

}  // namespace wick::assembler::z80
