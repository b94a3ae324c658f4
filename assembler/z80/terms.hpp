#pragma once

#include "assembler/z80/cursor.hpp"

namespace wick::assembler::z80 {

/// The operands that the Z80 dialects add to expressions.
enum class Term : u8 {
    previous_temporary,  ///< 1b
    next_temporary,      ///< 1f
    page_of,             ///< $$label
    address_of,          ///< $$$label: the storage address, which DISP does not change
    physical_page_of,    ///< $$$$label
    size_of,
    page,
    address,
    physical_page,
    exists,
    defined,
    peek_byte,
    peek_word,
    pair,
    unsigned16,
    unrelocated,
};

struct QuotedString {
    std::string bytes;
    bool has_apostrophes = false;
};

/// Parses the string at the cursor, with the dialect's escapes and sjasmplus's suffixes and `..` operator.
QuotedString parse_quoted_string(Cursor& cursor);

/// Parses `1b` or `1f` if it is the whole target of a jump or call. Otherwise returns an absent expression.
Expression accept_temporary_label(Cursor& cursor);

/// Implements engine::TermHooks::parse_term.
bool parse_dialect_term(DialectContext& dialect, const char*& position, const char* end);

}  // namespace wick::assembler::z80
