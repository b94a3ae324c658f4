#pragma once

#include "assembler/isa/z80/table.hpp"
#include "assembler/z80/statement_cursor.hpp"

namespace wick::assembler::z80 {

/// An instruction operand, as written in the source.
struct ParsedOperand {
    isa::z80::OperandForm kind = isa::z80::OperandForm::none;
    Expression expr;                ///< the value, or an index register's displacement
    bool is_parenthesised = false;  ///< the operand starts with `(`, which may be grouping rather than a memory access
};

/// Returns the register named `word` in any letter case, including sjasmplus's names for the halves of IX and IY, or
/// `none`.
isa::z80::OperandForm find_register(std::string_view word);

/// Parses a register, a memory operand or a value.
ParsedOperand parse_operand(StatementCursor& cursor);
/// Parses a value where no register is allowed, so that a name such as `b` can be a symbol.
ParsedOperand parse_value_operand(StatementCursor& cursor);
/// Consumes a condition if it is followed by `follower`: a comma, or 0 for the end of the line.
isa::z80::OperandForm accept_condition(StatementCursor& cursor, char terminator);

}  // namespace wick::assembler::z80
