// Boost.Spirit X3 rules for compound operands. An expression is all the text up to the next delimiter.
#include "bench/session/operand_grammar.hpp"

#include <boost/range/iterator_range_core.hpp>

#include "assembler/parser/x3.hpp"
#include "bench/session/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::session {
namespace {

namespace x3 = boost::spirit::x3;
using assembler::parser::make_rule;

using TextRange = boost::iterator_range<const char*>;

/// Makes a rule that matches the text before `delimiter`, or all the remaining text. The text must not be empty.
template <typename Delimiter>
auto make_text_rule(const char* name, const Delimiter& delimiter) {
    return make_rule<TextRange>(name, x3::raw[+(assembler::parser::any_char - delimiter)]);
}

std::string_view get_matched_text(const auto& context) {
    const TextRange& range = x3::_attr(context);
    return trim({range.begin(), range.end()});
}

/// A semantic action that stores the matched text in `Member` of the attribute of the enclosing rule.
template <auto Member>
constexpr auto store_text = [](const auto& context) { x3::_val(context).*Member = get_matched_text(context); };

/// Parses all of `text` and returns the attribute of `rule`.
template <typename Rule>
typename Rule::attribute_type parse_operand(std::string_view text, const Rule& rule) {
    typename Rule::attribute_type attribute{};
    const char* position = text.data();
    const char* const end = position + text.size();
    try {
        if (rule.parse(position, end, x3::unused, x3::unused, attribute) && position == end) return attribute;
    } catch (const x3::expectation_failure<const char*>& failure) {
        fail(diag::syntax_error, "expected {} after '{}'", failure.which(),
             std::string_view(text.data(), failure.where()));
    }
    fail(diag::syntax_error, "expected {}, found '{}'", x3::what(rule), text);
}

auto make_inclusive_range_parser() {
    return make_text_rule("an address", "..")[store_text<&RangeSyntax::first>] >>
           (".." > make_text_rule("the last address", x3::eoi)[store_text<&RangeSyntax::last>]);
}

auto make_single_address_parser() { return make_text_rule("an address", x3::eoi)[store_text<&RangeSyntax::first>]; }

}  // namespace

RangeSyntax parse_range_syntax(std::string_view text) {
    const auto sized_range = make_text_rule("an address", ':')[store_text<&RangeSyntax::first>] >>
                             (':' > make_text_rule("a length", x3::eoi)[store_text<&RangeSyntax::length>]);
    return parse_operand(text, make_rule<RangeSyntax>("an address range", make_inclusive_range_parser() | sized_range |
                                                                              make_single_address_parser()));
}

RangeSyntax parse_section_syntax(std::string_view text) {
    return parse_operand(text, make_rule<RangeSyntax>("a routine or a section FROM..TO",
                                                      make_inclusive_range_parser() | make_single_address_parser()));
}

SequenceSyntax parse_sequence_syntax(std::string_view text) {
    const auto step_keyword = x3::lit(" step ");
    const auto first = make_text_rule("a value", step_keyword | "..")[store_text<&SequenceSyntax::first>];
    const auto last = make_text_rule("the last value", step_keyword)[store_text<&SequenceSyntax::last>];
    const auto step = make_text_rule("a step size", x3::eoi)[store_text<&SequenceSyntax::step>];
    return parse_operand(text, make_rule<SequenceSyntax>("a value or a range FIRST..LAST",
                                                         first >> -(".." > last) >> -(step_keyword > step)));
}

KeyPressSyntax parse_key_press_syntax(std::string_view text) {
    const auto add_key = [](const auto& context) { x3::_val(context).key_names.push_back(get_matched_text(context)); };
    const auto first = make_text_rule("a frame", x3::lit(':') | "..")[store_text<&KeyPressSyntax::first_frame>];
    const auto last = make_text_rule("the last frame", ':')[store_text<&KeyPressSyntax::last_frame>];
    // A '+' at the end of the text is part of the key name, not a separator.
    const auto separator = '+' >> !x3::eoi;
    const auto add_movement = [](const auto& context) {
        x3::_val(context).mouse_movements.push_back(x3::_attr(context));
    };
    const auto movement = make_rule<MouseMovementSyntax>(
        "a mouse movement",
        "mouse(" > make_text_rule("a horizontal distance", ',')[store_text<&MouseMovementSyntax::x>] > ',' >
            make_text_rule("a vertical distance", ')')[store_text<&MouseMovementSyntax::y>] > ')');
    const auto key = make_text_rule("a key name", separator)[add_key];
    const auto make_input_parser = [&](const auto& prefix) {
        return (prefix >> movement[add_movement]) | (prefix > key);
    };
    return parse_operand(trim(text), make_rule<KeyPressSyntax>("a key press FRAME:KEY, such as 50:space",
                                                               first >> -(".." > last) >> make_input_parser(':') >>
                                                                   *make_input_parser(separator)));
}

std::vector<std::string> parse_register_list(std::string_view text) {
    const auto add_name = [](const auto& context) { x3::_val(context).emplace_back(get_matched_text(context)); };
    const auto add_range = [](const auto& context) {
        const std::string range = to_lower(get_matched_text(context));
        const char prefix = range[0], first_digit = range[1], last_prefix = range[3], last_digit = range[4];
        x3::_pass(context) = prefix == last_prefix && first_digit <= last_digit;
        if (!x3::_pass(context)) return;
        for (char digit = first_digit; digit <= last_digit; ++digit) x3::_val(context).push_back({prefix, digit});
    };
    const auto separator = x3::lit(',') | '/';
    const auto numbered_register =
        assembler::parser::CharClassParser<is_letter>() >> assembler::parser::CharClassParser<is_digit>();
    const auto range = make_rule<TextRange>(
        "a register range", x3::raw[*assembler::parser::blank_char >> numbered_register >> '-' >> numbered_register >>
                                    *assembler::parser::blank_char >> &(separator | x3::eoi)]);
    const auto item = range[add_range] | make_text_rule("a register or variable", separator)[add_name];
    return parse_operand(text, make_rule<std::vector<std::string>>("a list of registers", item >> *(separator > item)));
}

}  // namespace wick::bench::session
