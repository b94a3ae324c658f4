#pragma once

namespace wick::assembler::m68k {

class MotorolaFrontEnd;

/// Applies MotorolaOptions::initial_options. Throws UsageError if one is unknown.
void apply_initial_options(MotorolaFrontEnd& front);

}  // namespace wick::assembler::m68k
