#pragma once

#include <array>
#include <string>
#include <string_view>

#include "assembler/parser/diagnostic_ids.hpp"
#include "assembler/parser/expression_parser.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {

/// A position in a source line, with the lexical operations that every dialect shares. Each front end derives its own
/// scanner. Instructions are scanned with these functions; directive arguments are parsed with the X3 rules of
/// argument_grammar.hpp. An `expect` function throws Error if the text does not match.
class Scanner {
public:
    bool is_at_end() const { return position == end; }
    void skip_blanks() {
        while (position != end && is_blank(*position)) ++position;
    }
    /// Skips blanks and returns the next character, or 0 at the end.
    char peek_char() {
        skip_blanks();
        return position == end ? '\0' : *position;
    }
    /// Skips blanks, and then `expected` if it is the next character.
    bool accept_char(char expected) {
        if (peek_char() != expected) return false;
        ++position;
        return true;
    }
    void expect_char(char expected) {
        if (!accept_char(expected)) fail_expected(position, {std::array{'\'', expected, '\''}.data(), 3});
    }

    /// Skips blanks and consumes the characters that can continue a name. The result is empty if there are none.
    std::string_view scan_word() {
        skip_blanks();
        const char* const start = position;
        position = expressions_->find_name_end(position, end);
        return {start, position};
    }
    /// Returns what `scan_word` would return, without moving.
    std::string_view peek_word() const;
    /// Consumes the next word if it equals `expected` in any letter case.
    bool accept_word(std::string_view expected);
    /// Skips blanks and consumes all remaining text.
    std::string_view scan_rest();

    /// Parses an expression of the front end's dialect. Throws Error if there is none.
    virtual Expression parse_expression() = 0;

    std::string_view get_line() const { return line_; }
    std::string_view get_rest() const { return {position, end}; }
    u16 get_column() const { return get_column(position); }
    /// Returns the column of `character`, counted from 1, or 0 if it is outside the line.
    u16 get_column(const char* character) const { return find_column(line_, character); }

    /// Throws an Error that is located at `character`.
    [[noreturn]] void fail_at(DiagnosticId id, const char* character, const std::string& message) const;
    /// Throws an Error that is located at the current position.
    template <typename... Args>
    [[noreturn]] void fail(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) const {
        fail_at(id, position, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Throws "expected DESCRIPTION, found 'TEXT'" for the text at `character`.
    [[noreturn]] void fail_expected(const char* character, std::string_view description) const;

    const char* position;  ///< the next character to read
    const char* end;       ///< the end of the text to read, which may be before the end of the line

protected:
    /// `expressions` defines the characters of names.
    Scanner(const ExpressionParser& expressions, std::string_view line)
        : position(line.data()), end(position + line.size()), expressions_(&expressions), line_(line) {}
    Scanner(const Scanner&) = default;
    Scanner& operator=(const Scanner&) = default;
    ~Scanner() = default;

    /// Continues at the start of `line`.
    void set_line(std::string_view line) {
        line_ = line;
        position = line.data();
        end = position + line.size();
    }
    /// Returns text that `fail_at` appends to the message of an error at `character`, such as "; remove the blank".
    virtual std::string_view get_error_hint(const char* /*character*/) const { return {}; }

private:
    const ExpressionParser* expressions_;
    std::string_view line_;
};

}  // namespace wick::assembler::parser
