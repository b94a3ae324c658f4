#include "editor/dap/grammar.hpp"

#include "assembler/parser/x3.hpp"

namespace wick::editor::dap {
namespace {

namespace x3 = boost::spirit::x3;
using assembler::parser::any_char;
using assembler::parser::make_rule;

/// Makes a parser that passes the text that `parser` matches to `action`.
auto make_capture(const auto& parser, auto action) {
    return x3::raw[parser][([action](const auto& context) {
        action(std::string_view(x3::_attr(context).begin(), x3::_attr(context).end()));
    })];
}

/// Each of these grammars accepts any text.
void parse_text(std::string_view text, const auto& rule) {
    const char* position = text.data();
    x3::parse(position, text.data() + text.size(), rule);
}

}  // namespace

std::vector<ExpressionToken> split_memory_operands(std::string_view text) {
    using Kind = ExpressionToken::Kind;
    std::vector<ExpressionToken> tokens;
    const auto make_token = [&](Kind kind, const auto& parser) {
        return make_capture(parser, [&tokens, kind](std::string_view matched) { tokens.push_back({kind, matched}); });
    };
    const auto quoted_bracket = x3::lit("'['") | "']'";
    const auto plain_text = make_rule("text", +(quoted_bracket | (any_char - '[' - ']')));
    const auto size_suffix = make_rule("a size", '.' >> (x3::lit('b') | 'w' | 'l' | 'B' | 'W' | 'L'));
    parse_text(text, make_rule("an expression",
                               *(make_token(Kind::text, plain_text) | make_token(Kind::open_bracket, x3::lit('[')) |
                                 (']' >> make_token(Kind::close_bracket, -size_suffix)))));
    return tokens;
}

std::vector<MessagePart> split_log_message(std::string_view text) {
    std::vector<MessagePart> parts;
    const auto placeholder = make_rule("an expression in braces", '{' >> +(any_char - '{' - '}') >> '}');
    const auto add_expression = [&](std::string_view matched) {
        parts.push_back({matched.substr(1, matched.size() - 2), true});
    };
    const auto add_text = [&](std::string_view matched) { parts.push_back({matched}); };
    parse_text(text, make_rule("a log message", *(make_capture(placeholder, add_expression) |
                                                  make_capture(+(any_char - placeholder), add_text))));
    return parts;
}

HitConditionSyntax parse_hit_condition_syntax(std::string_view text) {
    HitConditionSyntax syntax{.comparison = "=="};
    const auto comparison = make_rule("a comparison", x3::lit("==") | "!=" | "<=" | ">=" | '<' | '>' | '%');
    const auto set_comparison = [&](std::string_view matched) { syntax.comparison = matched; };
    const auto set_count = [&](std::string_view matched) { syntax.count = matched; };
    parse_text(trim(text), make_rule("a hit condition", -(make_capture(comparison, set_comparison) | '=') >>
                                                            make_capture(*any_char, set_count)));
    return syntax;
}

}  // namespace wick::editor::dap
