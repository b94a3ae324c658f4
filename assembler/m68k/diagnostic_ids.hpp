#pragma once

#include "assembler/engine/diagnostic_ids.hpp"

// The IDs that only the 68000 front end reports.
namespace wick::diag {

// Errors.
/// A size suffix is unknown, or is not valid for the instruction, operand or directive.
WICK_DIAGNOSTIC(m68k_invalid_size);
WICK_DIAGNOSTIC(m68k_invalid_section);
WICK_DIAGNOSTIC(m68k_invalid_macro_definition);
/// A backslash sequence in a macro body cannot be substituted.
WICK_DIAGNOSTIC(m68k_macro_substitution);
/// No dialect is named, and Devpac and vasm give an expression different values.
WICK_DIAGNOSTIC(m68k_ambiguous_shift);
/// An address requires relocation while OPT P+ is on.
WICK_DIAGNOSTIC(m68k_position_dependent);
/// The source uses a feature of vasm that wick does not implement.
WICK_DIAGNOSTIC(m68k_unsupported_feature);

// Quirks: warnings in a named dialect, and otherwise errors.
WICK_DIAGNOSTIC(data_in_bss);
WICK_DIAGNOSTIC(elseif);
WICK_DIAGNOSTIC(ignored_text);
WICK_DIAGNOSTIC(rorg);
WICK_DIAGNOSTIC(spaced_expression);
WICK_DIAGNOSTIC(unclosed_string);

// Warnings.
WICK_DIAGNOSTIC(auto_align);
WICK_DIAGNOSTIC(elif);
WICK_DIAGNOSTIC(float_);
WICK_DIAGNOSTIC(macro_redefined);
WICK_DIAGNOSTIC(mnemonic_as_label);
WICK_DIAGNOSTIC(movea);
WICK_DIAGNOSTIC(moveq_sign);
WICK_DIAGNOSTIC(odd_address);
WICK_DIAGNOSTIC(pc_displacement);
WICK_DIAGNOSTIC(rewritten);
WICK_DIAGNOSTIC(unknown_option);

}  // namespace wick::diag
