#pragma once

#include "assembler/z80/operands.hpp"

namespace wick::assembler::z80 {

struct ParsedInstruction {
    isa::z80::Mnemonic mnemonic{};
    std::array<ParsedOperand, 3> arguments{};
    i8 displacement_bias = 0;  ///< 1 for the second byte of a fake 16-bit load

    isa::z80::OperandForms get_operand_kinds() const {
        return {arguments[0].kind, arguments[1].kind, arguments[2].kind};
    }
};

/// Returns a statement that emits `instruction`, or null if the Z80 has no form with its operands.
const Statement* encode_instruction(Z80FrontEnd& front_end, const ParsedInstruction& instruction);

/// Returns the real instructions that sjasmplus's fake instruction `fake` expands to, or none.
std::vector<ParsedInstruction> expand_fake(const ParsedInstruction& fake);

}  // namespace wick::assembler::z80
