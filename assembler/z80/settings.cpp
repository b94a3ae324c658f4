// Directives that print messages, check assertions or change syntax options.
#include <variant>

#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/warning_names.hpp"

namespace wick::assembler::z80 {
namespace {

std::string format_display_value(i64 number, char format) {
    const auto bits = static_cast<u32>(number);
    const auto byte = static_cast<u8>(number);
    switch (format) {
    case 'd': return std::to_string(bits);
    case 'a': return fmt::format("0x{0:04X}, {0}", bits);
    case 'b': return fmt::format("%{:04b}'{:04b}", byte >> 4, byte & 15);
    case 'c':
        return byte >= ' ' && byte < 127 ? fmt::format("'{}'", static_cast<char>(byte))
                                         : fmt::format("'\\x{:02X}'", byte);
    default: return fmt::format("0x{:04X}", bits);
    }
}

/// An item of DISPLAY: a format letter for the next value, a string or a value.
using DisplayItem = std::variant<char, QuotedString, Expression>;

constexpr auto display_format = make_token<DisplayItem>("A, B, C, D or H after '/'", [](Cursor& cursor) {
    const std::string letter = to_lower(cursor.scan_word());
    return letter.size() == 1 && std::string_view("adhbclt").contains(letter)
               ? std::optional<DisplayItem>(letter.front())
               : std::nullopt;
});
constexpr auto display_operand = make_token<DisplayItem>("a string or a value", [](Cursor& cursor) {
    return std::optional(is_quote(cursor.peek_char()) ? DisplayItem(parse_quoted_string(cursor))
                                                      : DisplayItem(cursor.parse_expression()));
});
constexpr auto display_item = make_rule<DisplayItem>("a string or a value", ('/' > display_format) | display_operand);
constexpr auto display_arguments = make_rule<std::vector<DisplayItem>>("a string or a value", display_item % ',');

void display_items(Z80FrontEnd& front_end, const std::vector<DisplayItem>& items) {
    std::string text;
    char format = 'h';
    for (const DisplayItem& item : items) {
        if (const char* letter = std::get_if<char>(&item)) {
            // sjasmplus accepts /L and /T, and ignores them.
            if (*letter != 'l' && *letter != 't') format = *letter;
        } else if (const QuotedString* string = std::get_if<QuotedString>(&item)) {
            text += string->bytes;
        } else {
            text += format_display_value(front_end.dialect.evaluate(std::get<Expression>(item)).number,
                                         std::exchange(format, 'h'));
        }
    }
    if (!front_end.assembler.options.z80_peer.separates_display) return front_end.assembler.print_text(text + '\n');
    front_end.assembler.print_text("> " + text + '\n', &engine::Assembly::displayed_text);
}

constexpr auto assert_arguments =
    make_rule<Expression>("a condition", make_expression("a condition") > x3::omit[-(',' > remaining_text_token)]);

const Statement* parse_assertion(StatementCursor& cursor) {
    cursor.skip_blanks();
    const std::string_view text = cursor.get_rest();
    return cursor.front_end.make_statement(
        [condition = parse_arguments(cursor, assert_arguments), text](Z80FrontEnd& front_end) {
            const Value value = front_end.dialect.evaluate(condition);
            // evaluate_number reports an address that only the linker can resolve.
            if (value.is_relocatable()) front_end.dialect.evaluate_number(condition);
            if (value.is_integer() && value.number == 0)
                front_end.assembler.reporter.report_error(diag::source_assertion, condition.column,
                                                          "assertion failed: {}", text);
        });
}

constexpr auto message_argument = make_rule<Token>("a message", remaining_text_token);

void report_user_error(Z80FrontEnd&, Token message) {
    fail(diag::source_assertion, "{}", message.text.empty() ? ".ERROR was reached" : message.text);
}

void report_user_warning(Z80FrontEnd& front_end, Token message) {
    front_end.assembler.reporter.report_warning(diag::user, 0, "{}", message.text);
}

/// Enables or disables the warning `name`, or all of sjasmplus's warnings for "all".
void set_warning(DialectContext& dialect, std::string_view name, bool is_enabled) {
    if (name == "all") {
        for (const WarningName& warning : sjasmplus_warning_names) set_warning(dialect, warning.name, is_enabled);
        return;
    }
    const std::string id(to_warning_id(name));
    if (is_enabled) dialect.silenced_warnings.erase(id);
    if (!is_enabled) dialect.silenced_warnings.insert(id);
    if (id == diag::fake.name) dialect.syntax.warns_of_fakes = is_enabled;
    if (id == diag::rdlow.name) dialect.syntax.warns_of_low_reads = is_enabled;
}

void apply_switch(Z80FrontEnd& front_end, std::string_view word) {
    constexpr auto letters = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"--reversepop", "r"}, {"--dirbol", "d"}, {"--nofakes", "F"}, {"--cleanonerror", ""}});
    if (const auto* known = std::ranges::find(letters, word, &decltype(letters)::value_type::first);
        known != letters.end()) {
        front_end.dialect.syntax.apply_letters(known->second, front_end.dialect.mode);
    } else if (word.starts_with("--syntax")) {
        front_end.dialect.syntax.apply_letters(word.substr(std::min(word.find('='), word.size() - 1) + 1),
                                               front_end.dialect.mode);
    } else if (word.starts_with("-Wno-")) {
        set_warning(front_end.dialect, word.substr(5), false);
    } else if (word.starts_with("-W")) {
        set_warning(front_end.dialect, word.substr(2), true);
    } else if (word.starts_with("--zxnext")) {
        fail(diag::unsupported_machine, "wick does not support the Spectrum Next");
    } else {
        fail(diag::syntax_option, "unknown OPT option '{}'", word);
    }
}

void apply_option(Z80FrontEnd& front_end, std::string_view word) {
    const std::string command = to_lower(word);
    if (command == "push") {
        front_end.dialect.syntax_stack.push_back(front_end.dialect.syntax);
    } else if (command == "pop") {
        if (front_end.dialect.syntax_stack.empty())
            return front_end.dialect.report_sjasmplus_warning(diag::opt_pop, 0, "OPT pop has no matching OPT push");
        front_end.dialect.syntax = front_end.dialect.syntax_stack.back();
        front_end.dialect.syntax_stack.pop_back();
    } else if (command == "reset") {
        front_end.dialect.syntax = {.warns_of_low_reads = front_end.dialect.syntax.warns_of_low_reads,
                                    .dos_text = front_end.dialect.syntax.dos_text,
                                    .long_addresses = front_end.dialect.syntax.long_addresses};
    } else if (command == "liston" || command == "listoff") {
        front_end.dialect.syntax.unlisted = command == "listoff";
    } else if (command != "listall" && command != "listact" && command != "listmc") {
        apply_switch(front_end, word);
    }
}

constexpr auto option_word = make_token<Token>("an option", [](Cursor& cursor) {
    const Token word{cursor.get_rest().substr(0, cursor.get_rest().find_first_of(" \t")), cursor.get_column()};
    cursor.position = word.text.end();
    return word.text.empty() ? Token{} : word;
});
constexpr auto opt_arguments = make_rule<std::vector<Token>>("an option", *option_word);

void set_options(Z80FrontEnd& front_end, const std::vector<Token>& words) {
    for (const Token& word : words) {
        apply_option(front_end, word.text);
        front_end.dialect.commit_syntax();
    }
    if (engine::Listing* listing = front_end.assembler.get_listing())
        listing->is_visible = !front_end.dialect.syntax.unlisted;
}

constexpr auto encoding_argument = make_rule<Token>("\"DOS\" or \"WIN\"", make_text("an encoding"));

void set_encoding(Z80FrontEnd& front_end, Token encoding) {
    const std::string name = to_lower(encoding.text);
    if (name != "dos" && name != "win")
        fail(diag::syntax_option, "the encoding must be \"DOS\" or \"WIN\", not \"{}\"", encoding.text);
    front_end.dialect.syntax.dos_text = name == "dos";
    front_end.dialect.commit_syntax();
}

enum class SldOption : u8 { comment, swap_on, swap_off };
constexpr std::array<std::string_view, 3> sld_option_names{"comment", "swapon", "swapoff"};
constexpr auto sldopt_arguments = make_rule<std::tuple<SldOption, std::vector<Token>>>(
    "COMMENT, SWAPON or SWAPOFF",
    make_keyword_choice<SldOption>("COMMENT, SWAPON or SWAPOFF", sld_option_names) >
        make_rule<std::vector<Token>>("a keyword", -(make_identifier("a keyword") % ',')));

void set_sld_option(Z80FrontEnd& front_end, SldOption option, const std::vector<Token>& keywords) {
    if ((option == SldOption::comment) == keywords.empty())
        fail(diag::syntax_error, "SLDOPT COMMENT takes a list of keywords, and SWAPON and SWAPOFF take none");
    for (const Token& keyword : keywords) front_end.sld.add_keyword(keyword.text);
    if (option != SldOption::comment) front_end.sld.swap_positions(option == SldOption::swap_on ? 1 : -1);
}

constexpr auto setting_table = std::to_array<Directive>({
    {"display", KeywordOrigin::sjasmplus, run_with_arguments<display_arguments, display_items>},
    {"assert", KeywordOrigin::wick, parse_assertion},
    {".error", KeywordOrigin::pasmo, run_with_arguments<message_argument, report_user_error>},
    {".warning", KeywordOrigin::pasmo, run_with_arguments<message_argument, report_user_warning>},
    {"opt", KeywordOrigin::sjasmplus, run_with_arguments<opt_arguments, set_options>},
    {"encoding", KeywordOrigin::sjasmplus, run_with_arguments<encoding_argument, set_encoding>},
    {"sldopt", KeywordOrigin::sjasmplus, run_with_arguments<sldopt_arguments, set_sld_option>},
});

}  // namespace

std::span<const Directive> get_setting_directives() { return setting_table; }

}  // namespace wick::assembler::z80
