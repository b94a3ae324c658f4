#include <algorithm>
#include <utility>

#include "assembler/parser/x3.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/linker_script.hpp"
#include "support/byte_order_mark.hpp"

namespace wick::assembler::peers {
namespace {
namespace script_grammar {

namespace x3 = parser::x3;
using parser::make_rule;
using enum ScriptCommand::Kind;

struct ScriptState {
    std::vector<ScriptCommand> commands;
    ScriptCommand command;  ///< the one being parsed
    Location location;
    const char* line_position = nullptr;  ///< a position in the line `location.line`

    const Location& advance_location(const char* position) {
        if (position > line_position)
            location.line += static_cast<u32>(std::count(std::exchange(line_position, position), position, '\n'));
        return location;
    }
};

constexpr bool is_script_space(char c) { return static_cast<u8>(c) <= ' '; }
constexpr bool is_word_char(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '$'; }
constexpr bool is_pattern_char(char c) { return is_word_char(c) || std::string_view("*?[]/-").contains(c); }
constexpr bool is_operator_char(char c) { return std::string_view("+-*/%&|^~!<>").contains(c); }

constexpr parser::CharClassParser<is_word_char> word_char;
constexpr parser::CharClassParser<is_operator_char> operator_char;

ScriptState& get_state(const auto& context) { return x3::get<parser::StateTag>(context); }

/// Matches `grammar`, and stores its text in `Member` of the current command.
template <std::string ScriptCommand::* Member>
constexpr auto store_text(const auto& grammar) {
    return x3::raw[grammar][([](auto& context) {
        (get_state(context).command.*Member).assign(x3::_attr(context).begin(), x3::_attr(context).end());
    })];
}

/// Completes the current command.
template <ScriptCommand::Kind Kind>
constexpr auto add_command = x3::eps[([](auto& context) {
    ScriptState& state = get_state(context);
    state.command.kind = Kind;
    const char* command_end = x3::_where(context).begin();
    while (command_end > state.line_position && is_script_space(command_end[-1])) --command_end;
    state.command.location = state.advance_location(command_end);
    state.commands.push_back(std::exchange(state.command, {}));
})];

constexpr auto make_keyword(const char* text) { return make_rule(text, x3::lexeme[x3::lit(text) >> !word_char]); }

/// Matches text in balanced parentheses. It is not recursive, so any depth is safe.
constexpr parser::FunctionParser balanced_text([](ScriptState&, const char*& position, const char* end) {
    if (position == end || *position != '(') return false;
    std::size_t depth = 0;
    for (const char* next = position; next != end; ++next) {
        if (*next == '(') ++depth;
        if (*next != ')' || --depth != 0) continue;
        position = next + 1;
        return true;
    }
    return false;
});

const auto word = make_rule("a name", x3::lexeme[+word_char]);
const auto pattern = make_rule("a section name", x3::lexeme[+parser::CharClassParser<is_pattern_char>()]);
const auto group = make_rule("'('", x3::lexeme[balanced_text]);
const auto no_load = make_rule("(NOLOAD)", '(' >> make_keyword("NOLOAD") >> ')');
const auto operand = make_rule("a value", *operator_char >> !no_load >> (group | (word >> -(!no_load >> group))));
const auto expression = make_rule("an expression", operand % operator_char);
const auto name = make_rule("a name", store_text<&ScriptCommand::name>(word));
const auto value = make_rule("an expression", store_text<&ScriptCommand::value>(expression));
const auto second_value = make_rule("an expression", store_text<&ScriptCommand::second_value>(expression));

constexpr auto make_sum = [](auto& context) {
    ScriptCommand& command = get_state(context).command;
    command.value = command.name + "+(" + command.value + ')';
};
const auto assignment =
    make_rule("an assignment",
              (make_keyword("PROVIDE") > '(' > name > '=' > value > ')' > add_command<provide>) |
                  ((name >> (('=' > value) | (x3::lit("+=") > value)[make_sum])) > ';' > add_command<assign>) | ';');

constexpr auto add_pattern = [](auto& context) {
    get_state(context).command.patterns.emplace_back(x3::_attr(context).begin(), x3::_attr(context).end());
};
const auto input_sections =
    make_rule("input sections", (store_text<&ScriptCommand::name>(pattern) >> '(') >
                                    make_rule("a section name", +(x3::raw[pattern][add_pattern] >> -x3::lit(','))) >
                                    ')' > add_command<add_sections>);
const auto unsupported_data = make_keyword("BYTE") | make_keyword("SHORT") | make_keyword("LONG") |
                              make_keyword("QUAD") | make_keyword("FILL") | make_keyword("RESERVE");
const auto section_item = make_rule("input sections", assignment | (make_keyword("KEEP") > '(' > input_sections > ')') |
                                                          ((!unsupported_data) >> input_sections));

constexpr auto clear_loaded = [](auto& context) { get_state(context).command.is_loaded = false; };
const auto section_start = make_rule("an output section", name > -value > -no_load[clear_loaded] > ':' >
                                                              -(make_keyword("AT") > '(' > second_value > ')') > '{' >
                                                              add_command<begin_section>);
const auto section_end = make_rule("input sections, an assignment or '}'",
                                   '}' > -('>' > store_text<&ScriptCommand::region>(word)) >
                                       -(make_keyword("AT") > '>' > store_text<&ScriptCommand::load_region>(word)) >
                                       -('=' > value) > add_command<end_section>);
const auto entry_command = make_rule("ENTRY", make_keyword("ENTRY") > '(' > name > ')' > add_command<entry>);
const auto sections =
    make_rule("SECTIONS", make_keyword("SECTIONS") > '{' >
                              *(assignment | entry_command | (section_start > *section_item > section_end)) > '}');

const auto origin_keyword = make_rule("ORIGIN", make_keyword("ORIGIN") | make_keyword("org") | make_keyword("o"));
const auto length_keyword = make_rule("LENGTH", make_keyword("LENGTH") | make_keyword("len") | make_keyword("l"));
const auto memory_region = make_rule("a region", name > -group > ':' > origin_keyword > '=' > value > -x3::lit(',') >
                                                     length_keyword > '=' > second_value > add_command<region>);
const auto memory = make_rule("MEMORY", make_keyword("MEMORY") > '{' > *memory_region > '}');

/// The option -b selects the target, so these commands have no further effect.
const auto target = make_rule("OUTPUT_FORMAT", (make_keyword("OUTPUT_FORMAT") | make_keyword("OUTPUT_ARCH")) > group);
const auto script = x3::skip(
    parser::CharClassParser<is_script_space>())[*(memory | sections | entry_command | target | assignment) >
                                                make_rule("MEMORY, SECTIONS, ENTRY or an assignment", x3::eoi)];

}  // namespace script_grammar

/// Replaces each comment of `text` with spaces, and keeps its line ends.
void erase_script_comments(std::string& text) {
    for (std::size_t start = 0; (start = text.find("/*", start)) != std::string::npos;) {
        const std::size_t end = std::min(text.find("*/", start + 2), text.size() - 2) + 2;
        for (; start < end; ++start) text[start] = text[start] == '\n' ? '\n' : ' ';
    }
}

}  // namespace

std::vector<ScriptCommand> parse_linker_script(const std::string& file, std::string_view text) {
    std::string script(strip_byte_order_mark(text));
    erase_script_comments(script);
    const char *position = script.data(), *const end = position + script.size();
    script_grammar::ScriptState state{.location = {file, 1}, .line_position = position};
    try {
        parser::parse_with_state(state, position, end, script_grammar::script);
    } catch (const parser::x3::expectation_failure<const char*>& failure) {
        const char* const start = std::find_if_not(failure.where(), end, script_grammar::is_script_space);
        const std::string_view found(start, std::find_if(start, end, script_grammar::is_script_space));
        throw Error(diag::invalid_linker_script, state.advance_location(start),
                    fmt::format("expected {}, found '{:.40}'", failure.which(), found));
    }
    return std::move(state.commands);
}

}  // namespace wick::assembler::peers
