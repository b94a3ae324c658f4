#pragma once

#include "assembler/isa/z80/table.hpp"
#include "assembler/z80/statement_cursor.hpp"

// The parsers to which statements.cpp dispatches a line.
namespace wick::assembler::z80 {

/// Parses the operands of an instruction. The cursor is after the mnemonic.
const Statement* parse_instruction(StatementCursor& cursor, isa::z80::Mnemonic mnemonic);

/// Parses a macro call or a structure instance. Which of the two `word` names is decided when the line runs.
const Statement* parse_invocation(StatementCursor& cursor, std::string_view word);

/// Parses the rest of `label = value`, `label DEFL value` or `label EQU value`.
const Statement* parse_assignment(StatementCursor& cursor, linker::object::SymbolKind kind);

}  // namespace wick::assembler::z80
