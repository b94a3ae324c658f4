#pragma once

#include <optional>

#include "assembler/m68k/line_scanner.hpp"

namespace wick::assembler::m68k {

/// An operand with its expression unevaluated. For a register list, `expr` is the register mask.
struct ParsedOperand {
    Expression expr;
    isa::m68k::OperandMode mode = isa::m68k::OperandMode::none;
    u8 reg = 0;
    u8 index = 0;
    bool has_size_suffix = false;
};

/// Parses one operand of an instruction into `operand`, which has its default value. Throws Error if it is malformed.
/// Returning a copy would stall on the stores of its members.
void parse_operand(LineScanner& line, ParsedOperand& operand);

/// Parses one register, or a list such as `d0-d3/a0`, and returns its mask.
std::optional<u16> parse_register_list(LineScanner& line);

constexpr u8 program_counter = 16;

/// Consumes a register name or an EQUR alias. Returns 0 to 7 for d0 to d7, 8 to 15 for a0 to a7, or `program_counter`.
std::optional<u8> scan_register(MotorolaFrontEnd& front, const char*& position, const char* end);

}  // namespace wick::assembler::m68k
