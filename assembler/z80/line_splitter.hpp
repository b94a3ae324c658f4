#pragma once

#include "assembler/z80/defines.hpp"
#include "assembler/z80/keywords.hpp"

namespace wick::assembler::z80 {

/// Fills `source.lines` with one entry for each statement, without comments. Tells `defines` about each word that may
/// be a predefined name.
void split_source(parser::Source& source, DialectContext& dialect, const Keywords& keywords, Defines& defines);

}  // namespace wick::assembler::z80
