#pragma once

// The attributes of the directive grammars, and the functions that scan and evaluate them.
#include <optional>
#include <vector>

#include "assembler/z80/terms.hpp"

namespace wick::assembler::z80 {

/// A name or a string in the arguments of a directive. An omitted optional token converts to false.
struct Token {
    std::string_view text;
    u16 column = 0;

    explicit operator bool() const { return column != 0; }
};

Token scan_identifier(Cursor& cursor);
/// Scans a file name or similar text: bare, or in quotes or angle brackets without escapes. `..` concatenates texts.
Token scan_text(Cursor& cursor);
/// Scans the name of a file that a directive writes, and prepends Z80PeerOptions::output_prefix.
Token scan_output_file_name(Cursor& cursor);

/// An item of a byte list: a string, or else an expression.
struct ByteItem {
    std::optional<QuotedString> string;
    Expression value;
};

/// Parses a string, unless it is a single character that starts an expression such as `'a'|128`.
std::optional<QuotedString> try_parse_string_item(Cursor& cursor);
ByteItem parse_byte_item(Cursor& cursor);
u8 evaluate_byte(DialectContext& dialect, const Expression& expr);
void append_byte_item(DialectContext& dialect, Bytes& bytes, const ByteItem& item);

/// The arguments of ALIGN.
struct Alignment {
    u32 boundary = 4;
    std::optional<u8> fill;

    u32 get_padding(i64 address) const { return static_cast<u32>(-address) & (boundary - 1); }
};
/// Throws Error unless `boundary` is absent or a power of two, and `fill` is absent or a byte.
Alignment evaluate_alignment(DialectContext& dialect, const Expression& boundary, const Expression& fill = {});

/// Scans one macro argument. Except in pasmo, `<...>` encloses an argument with commas, which is copied to `arena`.
std::string_view scan_macro_argument(Cursor& cursor, parser::Arena& arena);
/// Scans comma-separated macro arguments or array items.
std::vector<std::string_view> scan_macro_arguments(Cursor& cursor, parser::Arena& arena);

/// The name of a file that a directive reads.
struct InputFile {
    Token name;
    bool has_angle_brackets = false;
};
/// Searches for `file` in the dialect's order of directories. Throws Error if it is not found.
const Path& find_input_file(const DialectContext& dialect, const InputFile& file);

}  // namespace wick::assembler::z80
