#pragma once

#include "assembler/isa/instruction.hpp"

namespace wick::assembler::isa::z80 {

/// Decodes the instruction at the start of `bytes`, which is located at `address` and is not empty.
Instruction decode(ByteView bytes, u32 address);

/// Returns whether `instruction` starts with CB, DD, ED or FD.
bool has_prefix(const Instruction& instruction);

/// Returns source text that assembles to the bytes of `instruction`.
std::string format_instruction(const Instruction& instruction, const AddressSymbolizer& symbolizer = {});

/// Returns the cycles of running each instruction in `code` once, in order. The maximum includes every iteration of a
/// block instruction and the longest wait of a HALT.
CycleRange count_static_cycles(ByteView code);

}  // namespace wick::assembler::isa::z80
