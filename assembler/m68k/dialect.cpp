// The operator tables, number formats and name characters of the dialects.
#include "assembler/m68k/dialect.hpp"

#include "assembler/m68k/relaxation.hpp"

namespace wick::assembler::m68k {
namespace {

using parser::OpCode;
using parser::Operator;

constexpr std::array<Operator, 4> prefixes{{{"+", OpCode::plus, 12},
                                            {"-", OpCode::negate, 12},
                                            {"~", OpCode::complement, 12},
                                            {"!", OpCode::logical_not, 12}}};

/// Returns the infix operators. Unlike in C, shifts and bitwise operators have higher precedence than `*`.
constexpr auto make_infix_operators(OpCode right_shift) {
    using enum OpCode;
    // clang-format off
    return std::to_array<Operator>({
        {"+", add, 6}, {"-", subtract, 6},
        {"*", multiply, 7}, {"/", divide, 7}, {"%", modulo, 7}, {"//", modulo, 7},
        {"|", bit_or, 8}, {"!", bit_or, 8},
        {"^", bit_xor, 9}, {"~", bit_xor, 9},
        {"&", bit_and, 10},
        {"<<", shift_left, 11}, {">>", right_shift, 11},
        {"<", less, 5}, {"<=", less_equal, 5}, {">", greater, 5}, {">=", greater_equal, 5},
        {"=", equal, 4}, {"==", equal, 4}, {"<>", not_equal, 4}, {"!=", not_equal, 4},
        {"&&", logical_and, 3},
        {"||", logical_or, 2},
    });
    // clang-format on
}

constexpr auto devpac_infixes = make_infix_operators(OpCode::shift_right_unsigned);
constexpr auto vasm_infixes = make_infix_operators(OpCode::shift_right);
constexpr std::array<parser::Radix, 3> radixes{{{"$", 16}, {"%", 2}, {"@", 8}}};

/// The first characters of the terms that the front end parses itself: strings, and names such as `label.w` and `1$`.
constexpr auto hook_starts = [] {
    constexpr std::string_view ascii = "'\"._@0123456789abcdefghijklmnopqrstuvwxyz";
    std::array<char, ascii.size() + 128> starts{};
    for (std::size_t i = 0; i < starts.size(); ++i) {
        starts[i] = i < ascii.size() ? ascii[i] : static_cast<char>(128 + i - ascii.size());
    }
    return starts;
}();

parser::ExpressionSyntax make_expression_syntax(bool is_vasm, const engine::MotorolaOptions& options) {
    return {.prefix_operators = prefixes,
            .infix_operators = is_vasm && !options.has_unsigned_shift ? vasm_infixes : devpac_infixes,
            .radix_prefixes = radixes,
            .name_start_chars = ".@",
            .name_part_chars = !is_vasm                       ? "$%.?@"
                               : options.allows_dots_in_names ? "$%."
                                                              : "$%",
            .indirect_start_chars = options.has_underscore_locals ? "_" : ".",
            .hook_start_chars = {hook_starts.data(), hook_starts.size()},
            .current_address_char = '*',
            .arithmetic = {.masks_shift_count = false}};
}

}  // namespace

DialectTraits make_dialect_traits(const engine::AssemblyOptions& options) {
    const bool is_vasm = options.dialect == engine::Dialect::vasm;
    return {.expressions = make_expression_syntax(is_vasm, options.motorola),
            .default_rules = is_vasm && !options.disable_optimisations ? vasm_rules : 0,
            .all_rules = is_vasm ? vasm_rules : devpac_rules,
            .is_named = options.dialect.has_value(),
            .has_devpac_rules = !is_vasm,
            .aligns_data = !is_vasm || options.motorola.aligns_data,
            .has_letter_parameters = !is_vasm || options.motorola.has_letter_parameters,
            .allows_spaces = options.allow_operand_spaces,
            .allows_relaxation = !options.disable_optimisations};
}

}  // namespace wick::assembler::m68k
