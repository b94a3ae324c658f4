#pragma once

#include "assembler/isa/instruction.hpp"
#include "assembler/isa/m68k/instruction.hpp"

namespace wick::assembler::isa::m68k {

/// Adds the control flow, dependencies and accesses of `fields` to `instruction`, whose operands are already decoded.
void add_effects(const InstructionFields& fields, Instruction& instruction);

}  // namespace wick::assembler::isa::m68k
