#include "assembler/m68k/line_scanner.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace wick::assembler::m68k {
namespace {

/// The effect of a character on the search for the end of an operand.
struct OperandCharacter {
    bool is_delimiter = false;
    i8 depth_change = 0;
};

/// Returns a table that is indexed by byte value.
consteval std::array<OperandCharacter, 256> make_operand_characters(std::string_view delimiters) {
    std::array<OperandCharacter, 256> table{};
    for (const char c : delimiters) table[static_cast<u8>(c)].is_delimiter = true;
    table['('].depth_change = 1;
    table[')'].depth_change = -1;
    return table;
}

constexpr auto field_characters = make_operand_characters(" \t;'\"");
constexpr auto argument_characters = make_operand_characters(" \t;'\",");

/// Returns the quote that closes the one at `position`, or `end`.
const char* find_closing_quote(const char* position, const char* end, bool has_escapes) {
    const char quote = *position++;
    if (!has_escapes) return std::find(position, end, quote);
    while (position != end && *position != quote) position += *position == '\\' && position + 1 != end ? 2 : 1;
    return position;
}

/// Appends the characters from `position` to `end` to `text`, and converts C's escape sequences and `\e`.
void append_unescaped(std::string& text, const char* position, const char* end) {
    constexpr std::string_view letters = "bfnrte", characters = "\b\f\n\r\t\x1B";
    while (position != end) {
        const char c = *position++;
        if (c != '\\' || position == end) {
            text += c;
            continue;
        }
        const bool is_hex = to_lower(*position) == 'x';
        unsigned code = 0;
        const auto [number_end, error] = std::from_chars(
            position + (is_hex ? 1 : 0), position + std::min<std::ptrdiff_t>(3, end - position), code, is_hex ? 16 : 8);
        const std::size_t index = letters.find(*position);
        text += error == std::errc() ? static_cast<char>(code) : index < letters.size() ? characters[index] : *position;
        position = error == std::errc() ? number_end : position + 1;
    }
}

}  // namespace

const char* find_operand_end(const char* position, const char* end, bool stops_at_blank, bool stops_at_comma,
                             bool has_escapes) {
    const char* const start = position;
    const auto& characters = stops_at_comma ? argument_characters : field_characters;
    for (int depth = 0; position != end; ++position) {
        const char c = *position;
        depth += characters[static_cast<u8>(c)].depth_change;
        if (!characters[static_cast<u8>(c)].is_delimiter) [[likely]]
            continue;
        if (c == ';') return position;
        if (c == ',') {
            if (depth <= 0) return position;
        } else if (!is_blank(c)) {
            position = find_closing_quote(position, end, has_escapes);
            if (position == end) return end;
        } else if (position != start && position[-1] == ',') {
            while (position + 1 != end && is_blank(position[1])) ++position;
        } else if (stops_at_blank && depth <= 0) {
            return position;
        }
    }
    return position;
}

bool scan_string(const char*& position, const char* end, std::string& text, bool has_escapes) {
    const char quote = *position;
    for (;; text += quote) {
        const char* closing_quote = find_closing_quote(position, end, has_escapes);
        if (has_escapes) {
            append_unescaped(text, position + 1, closing_quote);
        } else {
            text.append(position + 1, closing_quote);
        }
        position = closing_quote;
        if (position == end) return false;
        if (++position == end || *position != quote) return true;
    }
}

std::string format_missing_quote(char quote) { return fmt::format("the string has no closing quote ({})", quote); }

void LineScanner::begin_operand_field() {
    is_in_operand_field_ = true;
    end = find_operand_end(position, line_end_, !front.traits.allows_spaces, false,
                           front.assembler.options.motorola.has_escape_sequences);
}

void LineScanner::leave_operand_field() {
    is_in_operand_field_ = false;
    end = line_end_;
}

void LineScanner::extend_operand_field() {
    const std::string_view rest = get_implicit_comment();
    if (position != end || !rest.starts_with(',')) return;
    position = rest.data();
    begin_operand_field();
}

void LineScanner::expect_operand_field_end() const {
    // A `*` with no right operand starts a comment. With --spaces, words after a blank are also a comment, which
    // `LineParser::check_trailing_text` reports.
    if (position == end || *position == '*' ||
        (front.traits.allows_spaces && (is_blank(*position) || is_blank(position[-1]))))
        return;
    fail(diag::syntax_error, "unexpected '{}' after the operand", get_rest().substr(0, 40));
}

std::string_view LineScanner::get_implicit_comment() const {
    const std::string_view rest = trim({end, line_end_});
    return rest.starts_with(';') ? std::string_view() : rest;
}

/// Parses an expression that is one number or one name, as most are, without the expression grammar. Returns an absent
/// Expr, and consumes nothing, for any other expression.
[[gnu::flatten]] Expression LineScanner::parse_single_term() {
    if (position == end) return {};
    Expression expr = Expression::make_constant(0, get_column());
    u32 number = 0;
    const std::from_chars_result conversion = *position == '$'   ? std::from_chars(position + 1, end, number, 16)
                                              : *position == '%' ? std::from_chars(position + 1, end, number, 2)
                                                                 : std::from_chars(position, end, number);
    const bool is_number = conversion.ec == std::errc();
    const char* const term_end = is_number ? conversion.ptr : front.find_name_end(position, end);
    if (term_end == position || (term_end != end && *term_end != ',' && !(is_number && *term_end == '('))) return {};
    if (is_number) {
        expr.constant = static_cast<i32>(number);
    } else {
        expr.name = &front.intern_name({position, term_end});
        expr.form = Expression::Form::name;
    }
    position = term_end;
    return expr;
}

Expression LineScanner::parse_expression() {
    Expression expr = parse_single_term();
    if (!expr) expr = front.assembler.expression_parser.parse(position, end);
    expression_end_ = position;
    return expr;
}

std::string_view LineScanner::scan_name() {
    const char* const start = std::exchange(position, front.find_name_end(position, end));
    return {start, position};
}

std::optional<std::string_view> LineScanner::scan_text() {
    if (is_at_statement_end()) return std::nullopt;
    const char* const start = position;
    if (is_at_quote() || *position == '<') {
        const char* closing_delimiter = std::find(position + 1, end, *position == '<' ? '>' : *position);
        position = closing_delimiter == end ? end : closing_delimiter + 1;
        return std::string_view(start + 1, closing_delimiter);
    }
    while (!is_at_statement_end() && !is_blank(*position) && *position != ',') ++position;
    return std::string_view(start, position);
}

std::string_view LineScanner::get_error_hint(const char* character) const {
    const std::string_view comment = get_implicit_comment();
    const bool continues_after_blank = is_in_operand_field_ && character == end && !front.traits.allows_spaces &&
                                       !comment.empty() && std::string_view("+-*/&|,(").contains(comment.front());
    return continues_after_blank ? "; a blank ends the operands, so remove the blank or pass --spaces" : "";
}

}  // namespace wick::assembler::m68k
