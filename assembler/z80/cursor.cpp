#include "assembler/z80/cursor.hpp"

#include <charconv>

namespace wick::assembler::z80 {
namespace {

/// Parses an operand that is a single 16-bit literal, which is the most common case and the same in every dialect.
/// Returns an absent expression for any other operand.
[[gnu::flatten]] Expression try_parse_literal(Cursor& cursor) {
    const char first = cursor.peek_char();
    u16 number = 0;
    std::from_chars_result result{cursor.position, std::errc::invalid_argument};
    if (is_digit(first)) result = std::from_chars(cursor.position, cursor.end, number);
    if (first == '#' || first == '$') result = std::from_chars(cursor.position + 1, cursor.end, number, 16);
    if (first == '%') result = std::from_chars(cursor.position + 1, cursor.end, number, 2);
    if (result.ec != std::errc() || (result.ptr != cursor.end && *result.ptr != ',' && *result.ptr != ')')) return {};
    return Expression::make_constant(number, cursor.get_column(std::exchange(cursor.position, result.ptr)));
}

parser::ExpressionParser& prepare_expression_parser(const Cursor& cursor) {
    if (cursor.uses_scratch_arena)
        cursor.assembler.expression_parser.begin_line(cursor.get_line(), cursor.dialect.scratch_arena);
    return cursor.assembler.expression_parser;
}

}  // namespace

Cursor make_runtime_cursor(DialectContext& dialect, std::string_view line, std::size_t offset) {
    dialect.assembler.expander.charge_statements(2 + (line.size() - offset) / 2);
    dialect.scratch_arena.clear();
    Cursor cursor(dialect, line);
    cursor.position += offset;
    cursor.uses_scratch_arena = true;
    return cursor;
}

std::string_view Cursor::expect_identifier(std::string_view description) {
    if (!assembler.expression_parser.is_name_start(peek_char())) fail_expected(position, description);
    return scan_word();
}

Expression Cursor::parse_expression() {
    if (const Expression literal = try_parse_literal(*this)) return literal;
    return dialect.check_expression(prepare_expression_parser(*this).parse(position, end));
}

Expression Cursor::try_parse_expression() {
    if (const Expression literal = try_parse_literal(*this)) return literal;
    return dialect.check_expression(prepare_expression_parser(*this).try_parse(position, end));
}

}  // namespace wick::assembler::z80
