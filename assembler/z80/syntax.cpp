// The operators and number formats of each dialect, and the letters of `--syntax`.
#include "assembler/z80/syntax.hpp"

#include "assembler/z80/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::z80 {
namespace operators {
namespace {

using enum parser::OpCode;
using parser::Operator;
using parser::Radix;

// Each entry has the precedence in its own dialect and then in the other dialect, which is omitted if it cannot differ.
constexpr auto sjasmplus_prefixes = std::to_array<Operator>({
    {"+", plus, 12},
    {"-", negate, 12, 7},
    {"~", complement, 12, 7},
    {"!", logical_not, 12, 7},
    {"not", logical_not, 12, 7},
    {"low", low_byte, 12, 2},
    {"high", high_byte, 12, 2},
    {"abs", absolute, 12},
});
constexpr auto sjasmplus_infixes = std::to_array<Operator>({
    {"*", multiply, 11, 10},
    {"/", divide, 11, 10},
    {"%", modulo, 11, 10},
    {"mod", modulo, 11, 10},
    {"+", add, 10, 9},
    {"-", subtract, 10, 9},
    {"<<", shift_left, 9, 10},
    {"shl", shift_left, 9, 10},
    {">>", shift_right, 9, 10},
    {"shr", shift_right, 9, 10},
    {">>>", shift_right_unsigned, 9},
    {"<?", minimum, 8},
    {">?", maximum, 8},
    {"<", less, 7, 8},
    {">", greater, 7, 8},
    {"<=", less_equal, 7, 8},
    {">=", greater_equal, 7, 8},
    {"=", equal, 6, 8},
    {"==", equal, 6},
    {"!=", not_equal, 6, 8},
    {"&", bit_and, 5, 6},
    {"and", bit_and, 5, 6},
    {"^", bit_xor, 4},
    {"xor", bit_xor, 4, 5},
    {"|", bit_or, 3, 5},
    {"or", bit_or, 3, 5},
    {"&&", logical_and, 2, 4},
    {"||", logical_or, 1, 3},
    // pasmo's spellings
    {"lt", less, 7, 8},
    {"gt", greater, 7, 8},
    {"le", less_equal, 7, 8},
    {"ge", greater_equal, 7, 8},
    {"eq", equal, 6, 8},
    {"ne", not_equal, 6, 8},
});
constexpr std::size_t pasmo_only_infix_count = 6;

constexpr auto pasmo_prefixes = std::to_array<Operator>({
    {"+", plus, 7},
    {"-", negate, 7, 12},
    {"~", complement, 7, 12},
    {"not", complement, 7, 12},
    {"!", logical_not, 7, 12},
    {"low", low_byte, 2, 12},
    {"high", high_byte, 2, 12},
});
constexpr auto pasmo_infixes = std::to_array<Operator>({
    {"*", multiply, 10, 11},   {"/", divide, 10, 11},       {"%", modulo, 10, 11},      {"mod", modulo, 10, 11},
    {"<<", shift_left, 10, 9}, {"shl", shift_left, 10, 9},  {">>", shift_right, 10, 9}, {"shr", shift_right, 10, 9},
    {"+", add, 9, 10},         {"-", subtract, 9, 10},      {"<", less, 8, 7},          {">", greater, 8, 7},
    {"<=", less_equal, 8, 7},  {">=", greater_equal, 8, 7}, {"lt", less, 8, 7},         {"gt", greater, 8, 7},
    {"le", less_equal, 8, 7},  {"ge", greater_equal, 8, 7}, {"=", equal, 8, 6},         {"eq", equal, 8, 6},
    {"!=", not_equal, 8, 6},   {"ne", not_equal, 8, 6},     {"&", bit_and, 6, 5},       {"and", bit_and, 6, 5},
    {"|", bit_or, 5, 3},       {"or", bit_or, 5, 3},        {"xor", bit_xor, 5, 4},     {"&&", logical_and, 4, 2},
    {"||", logical_or, 3, 1},  {"?", conditional, 1},
});

// The prefixes that only sjasmplus has come first, and those that only pasmo has come last.
constexpr auto radix_prefixes = std::to_array<Radix>({
    {"0b", 2},
    {"0q", 8},
    {"#", 16},
    {"$", 16},
    {"%", 2},
    {"0x", 16},
    {"&h", 16},
    {"&o", 8},
    {"&x", 2},
    {"&", 16},
});
constexpr auto radix_suffixes = std::to_array<Radix>({{"h", 16}, {"b", 2}, {"q", 8}, {"o", 8}, {"d", 10}});
// clang-format on

}  // namespace
}  // namespace operators

void SyntaxOptions::apply_letters(std::string_view letters, DialectMode mode) {
    for (const char letter : letters) {
        if (letter == ' ' || !get_syntax_letters(mode).contains(letter)) {
            fail<UsageError>(diag::syntax_option, "unknown --syntax letter '{}'; the letters {}are {}{}", letter,
                             mode == DialectMode::pasmo ? "of the pasmo dialect " : "", get_syntax_letters(mode),
                             letter == 'u' ? ", and 'u' needs --dialect pasmo" : "");
        }
        switch (letter) {
        case 'a': double_comma = true; break;
        case 'b':
        case 'B':
            parentheses_always_indirect = letter == 'b';
            only_brackets_indirect = letter == 'B';
            break;
        case 'c': dos_text = true; break;
        case 'd': directives_in_first_column = true; break;
        case 'f': allows_fakes = warns_of_fakes = true; break;
        case 'F': allows_fakes = false; break;
        case 'i': ignores_case = true; break;
        case 'M': m_is_memory = true; break;
        case 'p': long_addresses = true; break;
        case 'r': reverse_pop = true; break;
        case 's': whole_words = true; break;
        case 'u': auto_local = true; break;
        case 'w': warnings_are_errors = true; break;
        default: break;
        }
    }
}

parser::ExpressionSyntax make_expression_syntax(DialectMode mode, const SyntaxOptions& syntax) {
    using namespace operators;
    if (mode == DialectMode::pasmo) {
        return {.prefix_operators = pasmo_prefixes,
                .infix_operators = pasmo_infixes,
                .radix_prefixes = std::span(radix_prefixes).subspan(2),
                .radix_suffixes = radix_suffixes,
                .digit_separators = "$",
                .name_start_chars = ".@?",
                .name_part_chars = ".@?$",
                .indirect_start_chars = syntax.auto_local ? "_" : "",
                .hook_start_chars = "\"'$#123456789dn",
                .is_short_circuiting = true,
                .is_strict = true,
                .arithmetic = {.bits = 16}};
    }
    const bool is_sjasmplus = mode == DialectMode::sjasmplus;
    return {
        .prefix_operators = sjasmplus_prefixes,
        .infix_operators =
            std::span(sjasmplus_infixes).first(sjasmplus_infixes.size() - (is_sjasmplus ? pasmo_only_infix_count : 0)),
        .radix_prefixes = std::span(radix_prefixes).first(is_sjasmplus ? 6 : radix_prefixes.size()),
        .radix_suffixes = radix_suffixes,
        .digit_separators = is_sjasmplus ? "_'" : "_'$",
        .name_start_chars = ".@",
        .name_part_chars = ".@?!#",
        .indirect_start_chars = ".@",
        .hook_start_chars = "\"'${?0123456789aehlnpsu",
        .truncates_reals = is_sjasmplus};
}

}  // namespace wick::assembler::z80
