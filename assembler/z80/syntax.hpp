#pragma once

#include "assembler/parser/expression.hpp"

namespace wick::assembler::z80 {

constexpr u8 sjasmplus_pass_count = 3;

/// The selected dialect. `unnamed` follows sjasmplus, also accepts pasmo's unambiguous spellings, and rejects the
/// quirks of both.
enum class DialectMode : u8 { unnamed, sjasmplus, pasmo };

/// Returns the letters of `--syntax` that have an effect in the dialect `mode`, separated by spaces.
constexpr std::string_view get_syntax_letters(DialectMode mode) {
    return mode == DialectMode::pasmo ? "B i u" : "a b B c d f F i M p r s w";
}

/// The options that `--syntax` and OPT control.
struct SyntaxOptions {
    bool allows_fakes = true;
    bool warns_of_fakes = false;
    bool warns_of_low_reads = false;
    /// `,,` separates the operand lists of several instructions, so `sub a,b` is one instruction.
    bool double_comma = false;
    bool parentheses_always_indirect = false;  ///< `(5)` is always memory
    bool only_brackets_indirect = false;       ///< `(5)` is never memory
    bool ignores_case = false;                 ///< registers may be in mixed case; in pasmo, names ignore case
    bool m_is_memory = false;
    bool whole_words = false;  ///< a define does not replace part of a name
    bool directives_in_first_column = false;
    bool reverse_pop = false;
    bool warnings_are_errors = false;
    bool unlisted = false;
    bool dos_text = false;        ///< strings are converted from code page 1251 to 866
    bool long_addresses = false;  ///< addresses may exceed $FFFF
    bool auto_local = false;      ///< pasmo's names that start with `_` are local

    /// Applies the options in `letters`. Throws UsageError for a letter that the dialect `mode` does not have.
    void apply_letters(std::string_view letters, DialectMode mode);
};

parser::ExpressionSyntax make_expression_syntax(DialectMode mode, const SyntaxOptions& syntax);

}  // namespace wick::assembler::z80
