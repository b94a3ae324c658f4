#pragma once

#include "assembler/isa/instruction.hpp"
#include "assembler/isa/z80/table.hpp"

namespace wick::assembler::isa::z80 {

/// Returns the register that `operand` names, or an empty one.
Register to_register(OperandForm operand);

/// Adds the control flow, dependencies and accesses of `form` to `instruction`, whose operands are already decoded.
void add_effects(const InstructionForm& form, Instruction& instruction);

}  // namespace wick::assembler::isa::z80
