// The X3 terminals and rules that the 68000 directives share. Include it only in .cpp files.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "assembler/m68k/line_parser.hpp"
#include "assembler/m68k/operands.hpp"
#include "assembler/parser/argument_grammar.hpp"

namespace wick::assembler::m68k {

namespace x3 = parser::x3;
using parser::end_of_arguments;
using parser::expression_argument;
using parser::make_rule;
using parser::make_token;
using parser::parse_arguments;
using parser::try_parse_arguments;

/// Consumes only blanks, and limits the rest of the rule to the operand field.
inline constexpr auto operand_field = make_token("", [](LineScanner& line) {
    line.begin_operand_field();
    return true;
});

inline constexpr auto end_of_statement =
    make_token("the end of the statement", [](LineScanner& line) { return line.is_at_statement_end(); });

/// Matches a symbol name without interning it.
inline constexpr auto name_text_argument = make_token<std::string_view>("a name", [](LineScanner& line) {
    const std::string_view text = line.scan_name();
    return text.empty() ? std::nullopt : std::optional(text);
});

inline constexpr auto name_argument = make_token<Name*>("a name", [](LineScanner& line) {
    const std::string_view text = line.scan_name();
    return text.empty() ? nullptr : &line.front.intern_name(text);
});

/// Returns a terminal for `LineScanner::scan_text`. `description` completes the message "expected ...".
constexpr auto make_text_token(std::string_view description) {
    return make_token<std::string_view>(description, [](LineScanner& line) { return line.scan_text(); });
}

/// Returns a terminal for the registers whose numbers, as `scan_register` returns them, are from `first` to 15.
constexpr auto make_register_token(std::string_view description, u8 first) {
    return make_token<u8>(description, [first](LineScanner& line) {
        const std::optional<u8> reg = scan_register(line.front, line.position, line.end);
        return reg && *reg >= first && *reg != program_counter ? reg : std::nullopt;
    });
}

inline constexpr auto text_argument = make_text_token("a word or a quoted string");
inline constexpr auto file_name_argument = make_text_token("a file name");
inline constexpr auto quoted_text_argument = &(x3::lit('"') | '\'') >> text_argument;
inline constexpr auto general_register_argument = make_register_token("a data or address register", 0);
inline constexpr auto address_register_argument = make_register_token("an address register", 8);

/// Returns a rule for one expression. `description` completes the message "expected ...".
constexpr auto make_expression_rule(const char* description) {
    return make_rule<Expression>(description, expression_argument);
}

/// Returns a rule for one or more `element`, separated by commas.
template <typename Element>
constexpr auto make_list_rule(const char* description, const Element& element) {
    return make_rule<std::vector<typename Element::attribute_type>>(description, element >> *(',' > element));
}

/// Matches an expression at the start of the operand field.
inline constexpr auto expression_field = make_rule<Expression>("an expression", operand_field > expression_argument);

/// Matches like `expression_field`, but an empty operand field gives an absent Expr.
inline constexpr auto optional_expression_field =
    make_rule<Expression>("an expression", -((!end_of_statement) > expression_field));

}  // namespace wick::assembler::m68k
