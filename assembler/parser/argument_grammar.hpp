// Boost.Spirit X3 primitives for the arguments of directives. Include it only in .cpp files.
//
//     constexpr auto fill_arguments = make_rule<std::tuple<Expr, Expr>>(
//         "a byte count", expression_argument >> -(',' > make_rule<Expr>("a fill value", expression_argument)));
//     const auto [count, fill] = parse_arguments(scanner, fill_arguments);
//
// Blanks between tokens are skipped. If the right operand of `>` does not match, `parse_arguments` throws
// "expected NAME, found 'TEXT'" with the name of that rule. A successful parse throws nothing.
#pragma once

#include <boost/fusion/adapted/std_tuple.hpp>
#include <optional>
#include <span>
#include <tuple>

#include "assembler/parser/scanner.hpp"
#include "assembler/parser/x3.hpp"

namespace wick::assembler::parser {

/// Returns the scanner that was passed to `parse_arguments`, with its derived type. Semantic actions call it.
template <typename Context>
auto& get_scanner(const Context& context) {
    return x3::get<StateTag>(context);
}

/// A terminal whose text is recognised by a member of the scanner. See `make_token`.
template <typename Attribute, typename ScanFunction>
struct TokenParser : x3::parser<TokenParser<Attribute, ScanFunction>> {
    using attribute_type = Attribute;
    static constexpr bool has_attribute = !std::is_same_v<Attribute, x3::unused_type>;

    constexpr TokenParser(std::string_view token_name, ScanFunction function) : name(token_name), scan(function) {}

    template <typename Context, typename RuleContext, typename Destination>
    bool parse(const char*& first, const char* const&, const Context& context, RuleContext&,
               Destination& destination) const {
        auto& scanner = get_scanner(context);
        scanner.position = first;
        scanner.skip_blanks();
        auto result = scan(scanner);
        if (!result) return false;
        first = scanner.position;
        if constexpr (has_attribute && !std::is_same_v<std::remove_const_t<Destination>, x3::unused_type>) {
            if constexpr (std::is_same_v<decltype(result), Attribute>) {
                x3::traits::move_to(std::move(result), destination);
            } else {
                x3::traits::move_to(std::move(*result), destination);
            }
        }
        return true;
    }

    std::string_view name;
    ScanFunction scan;
};

/// Makes a terminal from `scan(scanner)`, which is called after any blanks. `scan` returns std::optional<Attribute>, or
/// an Attribute that converts to false if nothing matched (Expr, a pointer); with no Attribute it returns bool. It need
/// not restore the position when nothing matched. `name` completes the message "expected ...".
template <typename Attribute = x3::unused_type, typename ScanFunction>
constexpr auto make_token(std::string_view name, ScanFunction scan) {
    return TokenParser<Attribute, ScanFunction>(name, scan);
}

/// Matches the word `keyword` in any letter case. It has no attribute.
constexpr auto make_keyword(std::string_view keyword) {
    return make_token(keyword, [keyword](Scanner& scanner) { return scanner.accept_word(keyword); });
}

/// Matches one of `keywords` in any letter case. The attribute is its index, converted to `Index`.
template <typename Index = std::size_t>
constexpr auto make_keyword_choice(std::string_view name, std::span<const std::string_view> keywords) {
    return make_token<Index>(name, [keywords](Scanner& scanner) -> std::optional<Index> {
        for (std::size_t index = 0; index < keywords.size(); ++index) {
            if (scanner.accept_word(keywords[index])) return static_cast<Index>(index);
        }
        return std::nullopt;
    });
}

/// Matches an expression. It does not match at a comma or at the end; a malformed expression throws its own Error.
inline constexpr auto expression_argument = make_token<Expression>("an expression", [](auto& scanner) {
    return scanner.is_at_end() || *scanner.position == ',' ? Expression{} : scanner.parse_expression();
});

/// Matches one or more name characters.
inline constexpr auto word_argument = make_token<std::string_view>("a name", [](Scanner& scanner) {
    const std::string_view word = scanner.scan_word();
    return word.empty() ? std::nullopt : std::optional(word);
});

/// Consumes only blanks. The attribute is the column of the next token.
inline constexpr auto current_column =
    make_token<u16>("", [](Scanner& scanner) { return std::optional(scanner.get_column()); });

inline constexpr auto end_of_arguments =
    make_token("the end of the arguments", [](Scanner& scanner) { return scanner.is_at_end(); });

/// Parses `grammar` at the position of `scanner` into `attribute`, and advances the scanner. Returns false, without
/// advancing, if the grammar does not match. Throws Error if an expectation fails.
template <typename DerivedScanner, typename Parser, typename Attribute>
bool try_parse_arguments(DerivedScanner& scanner, const Parser& grammar, Attribute& attribute) {
    const char* const start = scanner.position;
    const char* first = start;
    const auto state = x3::make_context<StateTag>(scanner);
    try {
        // `last` refers to the scanner's member, so that a token may move the end or continue on another line.
        const bool is_match = grammar.parse(first, scanner.end, x3::make_context<x3::skipper_tag>(blank_char, state),
                                            x3::unused, attribute);
        scanner.position = is_match ? first : start;
        return is_match;
    } catch (const x3::expectation_failure<const char*>& failure) {
        scanner.fail_expected(failure.where(), failure.which());
    }
}

/// Parses `rule` at the position of `scanner`, advances the scanner and returns the attribute of the rule, if it has
/// one. Throws Error if the rule does not match. Text may remain after the match.
template <typename DerivedScanner, typename Rule>
auto parse_arguments(DerivedScanner& scanner, const Rule& rule) {
    typename Rule::attribute_type attribute{};
    if (!try_parse_arguments(scanner, rule, attribute)) scanner.fail_expected(scanner.position, x3::what(rule));
    if constexpr (Rule::has_attribute) return attribute;
}

}  // namespace wick::assembler::parser

template <typename Attribute, typename ScanFunction>
struct boost::spirit::x3::get_info<wick::assembler::parser::TokenParser<Attribute, ScanFunction>> {
    using result_type = std::string;
    std::string operator()(const auto& token) const { return std::string(token.name); }
};
