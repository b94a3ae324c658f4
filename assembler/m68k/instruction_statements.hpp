#pragma once

#include "assembler/m68k/line_parser.hpp"
#include "assembler/m68k/operands.hpp"

namespace wick::assembler::m68k {

struct ParsedInstruction {
    const isa::m68k::InstructionForm* form = nullptr;
    std::array<ParsedOperand, 2> operands;
    isa::m68k::OperationSize size = isa::m68k::OperationSize::none;
    u8 condition = 0;
    bool is_unsized = false;
    /// The first operand is stored as raw bits: `moveq.l #255` is -1, and the mask of `movem #mask,-(sp)` is not
    /// reversed.
    bool has_raw_bits = false;
};

/// Returns the cheapest kind of statement that can emit `parsed` in each pass.
const Statement* make_instruction_statement(LineParser& line, const ParsedInstruction& parsed);

}  // namespace wick::assembler::m68k
