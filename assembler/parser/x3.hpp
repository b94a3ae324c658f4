// Boost.Spirit X3 and the helpers that every grammar uses. Include it only in .cpp files: it is slow to compile. All
// grammars parse `const char*` ranges.
#pragma once
#include <boost/spirit/home/x3/auxiliary.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive.hpp>
#include <boost/spirit/home/x3/nonterminal/rule.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>

#include <string>

#include "support/text.hpp"

namespace wick::assembler::parser {

namespace x3 = boost::spirit::x3;

/// The context tag of the state object that a grammar's primitives and actions receive.
struct StateTag;

/// Adapts a function `bool(State&, const char*& position, const char* end)` to an X3 parser, for syntax that a
/// dialect's tables define at run time. The function must leave `position` unchanged if it fails.
template <typename Function>
struct FunctionParser : x3::parser<FunctionParser<Function>> {
    using attribute_type = x3::unused_type;
    static constexpr bool has_attribute = false;

    constexpr explicit FunctionParser(Function parse_function) : function(parse_function) {}

    template <typename Context, typename RuleContext, typename Attribute>
    bool parse(const char*& position, const char* const& end, const Context& context, RuleContext&, Attribute&) const {
        return function(x3::get<StateTag>(context), position, end);
    }

    Function function;
};

inline constexpr FunctionParser optional_blanks([](auto&, const char*& position, const char* end) {
    while (position != end && is_blank(*position)) ++position;
    return true;
});

/// Runs `parser` with `state` in its context, and with no skipper.
template <typename Parser, typename State>
bool parse_with_state(State& state, const char*& position, const char* end, const Parser& parser) {
    return parser.parse(position, end, x3::make_context<StateTag>(state), x3::unused, x3::unused);
}

template <typename Parser>
struct RuleTag;

/// Makes a non-recursive rule that synthesises an `Attribute` from `parser`. `name` completes the message
/// "expected ...". If `parser` has semantic actions, they assign the attribute through `x3::_val`.
template <typename Attribute = x3::unused_type, typename Parser>
constexpr auto make_rule(const char* name, const Parser& parser) {
    return x3::rule<RuleTag<Parser>, Attribute>(name) = parser;
}

/// Matches one character that satisfies `Predicate`. X3's own character classes reject bytes above 127.
template <bool (*Predicate)(char)>
struct CharClassParser : x3::char_parser<CharClassParser<Predicate>> {
    using attribute_type = char;
    static constexpr bool has_attribute = true;

    template <typename Context>
    bool test(char c, const Context&) const {
        return Predicate(c);
    }
};

constexpr bool is_any_char(char) { return true; }

inline constexpr CharClassParser<is_blank> blank_char;
inline constexpr CharClassParser<is_any_char> any_char;

}  // namespace wick::assembler::parser

// Descriptions of composite parsers for "expected ..." messages. The default description is a mangled type name.
namespace boost::spirit::x3 {

template <typename Left, typename Right>
struct get_info<sequence<Left, Right>> {
    using result_type = std::string;
    std::string operator()(const auto& parser) const { return what(parser.left); }
};

template <typename Left, typename Right>
struct get_info<list<Left, Right>> : get_info<sequence<Left, Right>> {};

template <typename Left, typename Right>
struct get_info<alternative<Left, Right>> {
    using result_type = std::string;
    std::string operator()(const auto& parser) const { return what(parser.left) + " or " + what(parser.right); }
};

template <typename Subject, typename Action>
struct get_info<action<Subject, Action>> {
    using result_type = std::string;
    std::string operator()(const auto& parser) const { return what(parser.subject); }
};

}  // namespace boost::spirit::x3
