#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assembler/m68k/front_end.hpp"
#include "assembler/parser/scanner.hpp"

namespace wick::assembler::m68k {

/// The lexical rules of Motorola syntax. The operand field of a line ends at a blank, and the text after it is a
/// comment even without a `;`. While the operand field is scanned, `end` is the end of that field.
class LineScanner : public parser::Scanner {
public:
    /// Starts the operand field at `position`, and moves `end` to the end of the field.
    void begin_operand_field();
    /// Moves `end` back to the end of the line.
    void leave_operand_field();
    /// Extends the operand field if it is fully consumed and the text after it starts with a comma.
    void extend_operand_field();
    /// Throws Error if the operand field has text that is neither consumed nor a comment.
    void expect_operand_field_end() const;

    /// Returns true if at most a `;` comment remains.
    bool is_at_statement_end() const { return position == end || *position == ';'; }
    bool is_at_quote() const { return position != end && (*position == '"' || *position == '\''); }
    /// Consumes `delimiter` and the blanks on both sides of it. Consumes nothing if it is not the next character.
    bool accept_delimiter(char delimiter) {
        const char* const start = position;
        if (!accept_char(delimiter)) {
            position = start;
            return false;
        }
        skip_blanks();
        return true;
    }

    Expression parse_expression() final;
    /// Consumes a symbol name. The result is empty if no name starts at `position`.
    std::string_view scan_name();
    /// Consumes text that is in quotes, is between `<` and `>`, or ends at a blank or a comma. Returns it without its
    /// delimiters, or nullopt at the end of the statement.
    std::optional<std::string_view> scan_text();

    std::string_view get_trailing_blanks() const { return get_line().substr(line_end_ - get_line().data()); }
    parser::Arena& get_arena() const { return front.assembler.expander.get_arena(); }

    MotorolaFrontEnd& front;

protected:
    LineScanner(MotorolaFrontEnd& front_end, std::string_view text)
        : parser::Scanner(front_end.assembler.expression_parser, text), front(front_end) {
        while (end != position && is_white_space(end[-1])) --end;
        line_end_ = end;
    }
    ~LineScanner() = default;

    /// Includes form feeds, which old editors put between pages.
    static constexpr bool is_white_space(char c) { return is_blank(c) || c == '\f' || c == '\v'; }

    /// Returns the text after the operand field, or "" if that text starts with `;`.
    std::string_view get_implicit_comment() const;

    const char* line_end_ = nullptr;        ///< excludes trailing white space
    const char* expression_end_ = nullptr;  ///< the end of the last expression that was parsed
    bool is_in_operand_field_ = false;

private:
    Expression parse_single_term();
    std::string_view get_error_hint(const char* character) const final;
};

/// Appends the contents of the quoted string at `position` to `text`; a doubled quote stands for one quote. Returns
/// false, with `position` at `end`, if the string has no closing quote.
[[nodiscard]] bool scan_string(const char*& position, const char* end, std::string& text, bool has_escapes);
std::string format_missing_quote(char quote);

/// Returns the end of an operand field or macro argument: the first `;` outside quotes, or the first blank (if
/// `stops_at_blank`) or comma (if `stops_at_comma`) outside quotes and parentheses. Blanks after a comma are skipped.
const char* find_operand_end(const char* position, const char* end, bool stops_at_blank, bool stops_at_comma,
                             bool has_escapes = false);

constexpr isa::m68k::OperationSize parse_size_letter(char letter) {
    switch (to_lower(letter)) {
    case 'b': return isa::m68k::OperationSize::byte;
    case 'w': return isa::m68k::OperationSize::word;
    case 'l': return isa::m68k::OperationSize::longword;
    default: return isa::m68k::OperationSize::none;
    }
}

}  // namespace wick::assembler::m68k
