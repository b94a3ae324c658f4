#pragma once

// The X3 terminals of the Z80 dialects' directive arguments. Each directive has a named rule beside its handler, and
// `run_with_arguments` joins the two. Include this header only in .cpp files.
#include <vector>

#include "assembler/parser/argument_grammar.hpp"
#include "assembler/z80/arguments.hpp"

namespace wick::assembler::z80 {

namespace x3 = parser::x3;
using parser::make_keyword;
using parser::make_keyword_choice;
using parser::make_rule;
using parser::make_token;
using parser::parse_arguments;

// In each factory, `description` completes the message "expected ...".

constexpr auto make_expression(std::string_view description) {
    return make_token<Expression>(description, parser::expression_argument.scan);
}
constexpr auto make_identifier(std::string_view description) { return make_token<Token>(description, scan_identifier); }
constexpr auto make_text(std::string_view description) { return make_token<Token>(description, scan_text); }

/// Matches `, expression` or nothing. An omitted expression is absent.
constexpr auto make_optional_expression(std::string_view description) { return -(',' > make_expression(description)); }

inline constexpr parser::CharClassParser<is_quote> quote_char;
inline constexpr auto file_name_token = make_text("a file name");

inline constexpr auto output_file_token = make_token<Token>("a file name", scan_output_file_name);

inline constexpr auto input_file_token = make_token<InputFile>("a file name", [](Cursor& cursor) {
    const bool has_angle_brackets = cursor.peek_char() == '<';
    const Token name = scan_text(cursor);
    return name ? std::optional(InputFile{name, has_angle_brackets}) : std::nullopt;
});

inline constexpr auto byte_item_token =
    make_token<ByteItem>("a byte or a string", [](Cursor& cursor) { return std::optional(parse_byte_item(cursor)); });

/// Matches all remaining text, which may be empty.
inline constexpr auto remaining_text_token = make_token<Token>("text", [](Cursor& cursor) {
    const u16 column = cursor.get_column();
    return Token{cursor.scan_rest(), column};
});

inline constexpr auto no_arguments = make_rule("the end of the statement", x3::eps);

/// `[boundary[, fill]]`, for ALIGN in code and in a structure.
inline constexpr auto alignment_arguments = make_rule<std::tuple<Expression, Expression>>(
    "an alignment", (!x3::lit(',') >> -make_expression("an alignment")) > make_optional_expression("a fill byte"));

/// Parses all remaining text with `Rule`, and calls `Handler(front, arguments...)`. A tuple attribute is unpacked.
template <const auto& Rule, auto Handler, typename FrontEnd>
void run_with_arguments(FrontEnd& front_end, Cursor& cursor) {
    if constexpr (!Rule.has_attribute) {
        parse_arguments(cursor, Rule);
        cursor.expect_end();
        Handler(front_end);
    } else {
        auto arguments = parse_arguments(cursor, Rule);
        cursor.expect_end();
        if constexpr (requires { std::tuple_size<decltype(arguments)>::value; }) {
            std::apply([&](auto&... values) { Handler(front_end, values...); }, arguments);
        } else {
            Handler(front_end, arguments);
        }
    }
}

}  // namespace wick::assembler::z80
