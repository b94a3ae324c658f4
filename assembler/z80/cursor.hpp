#pragma once

#include <algorithm>
#include <string_view>

#include "assembler/parser/scanner.hpp"
#include "assembler/z80/dialect_context.hpp"

namespace wick::assembler::z80 {

constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }

/// Returns whether `word` has both lower-case and upper-case letters. sjasmplus does not treat such a word as reserved.
constexpr bool is_mixed_case(std::string_view word) {
    bool has_lower = false, has_upper = false;
    for (const char c : word) {
        has_lower |= c != to_upper(c);
        has_upper |= c != to_lower(c);
    }
    return has_lower && has_upper;
}

/// The scanner of the Z80 dialects. An `expect` or `parse` function throws Error if the text does not match.
class Cursor : public parser::Scanner {
public:
    Cursor(DialectContext& context, std::string_view line)
        : parser::Scanner(context.assembler.expression_parser, line), assembler(context.assembler), dialect(context) {}

    using parser::Scanner::set_line;

    /// Skips blanks and returns whether the text has ended.
    bool is_exhausted() {
        skip_blanks();
        return is_at_end();
    }
    void expect_end() {
        if (!is_exhausted()) fail_expected(position, "the end of the statement");
    }
    /// Consumes a name. `description` completes the message "expected ...".
    std::string_view expect_identifier(std::string_view description);

    Expression parse_expression() final;
    /// Returns an absent expression if the text does not start with a valid one.
    Expression try_parse_expression();

    engine::Assembler& assembler;
    DialectContext& dialect;
    /// Whether expressions are allocated in DialectContext::scratch_arena, instead of the arena of a statement.
    bool uses_scratch_arena = false;
};

/// Makes a cursor at `offset` in a line that is parsed each time it runs. This invalidates the expressions and tokens
/// that earlier runtime cursors produced.
Cursor make_runtime_cursor(DialectContext& dialect, std::string_view line, std::size_t offset = 0);

}  // namespace wick::assembler::z80
