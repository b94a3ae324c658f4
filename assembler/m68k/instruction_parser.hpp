#pragma once

#include "assembler/m68k/line_parser.hpp"

namespace wick::assembler::m68k {

/// Parses the operand field of an instruction whose `mnemonic` and suffix are consumed. Throws Error if it is invalid.
const Statement* parse_instruction(LineParser& line, const isa::m68k::Mnemonic& mnemonic);

}  // namespace wick::assembler::m68k
