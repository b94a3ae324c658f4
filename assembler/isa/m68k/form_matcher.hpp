#pragma once

#include <optional>

#include "assembler/isa/m68k/encoder.hpp"

namespace wick::assembler::isa::m68k {

/// The table row that some bytes match, with the size and operands that they encode.
struct FormMatch {
    const InstructionForm* form = nullptr;
    InstructionFields instruction;
    /// Differs from the matched bytes only in bits that the 68000 ignores.
    Encoding encoding;
};

/// Matches the start of `bytes` against the table. Returns nothing for an unassigned opcode or a truncated instruction.
std::optional<FormMatch> match_form(ByteView bytes);

}  // namespace wick::assembler::isa::m68k
