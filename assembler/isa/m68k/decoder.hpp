#pragma once

#include "assembler/isa/instruction.hpp"

namespace wick::assembler::isa::m68k {

/// Decodes the instruction at the start of `bytes`, which is located at `address` and is not empty.
Instruction decode(ByteView bytes, u32 address);

/// Returns whether `instruction` is one of the 16 unassigned opcodes that TOS implements as Line-A graphics calls.
bool is_line_a_call(const Instruction& instruction);

/// Returns source text that assembles to the bytes of `instruction`.
std::string format_instruction(const Instruction& instruction, const AddressSymbolizer& symbolizer = {});

}  // namespace wick::assembler::isa::m68k
