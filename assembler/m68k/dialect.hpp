#pragma once

#include "assembler/engine/assembly.hpp"
#include "assembler/parser/expression.hpp"

namespace wick::assembler::m68k {

/// The properties that differ between Devpac, vasm and a source with no dialect named.
struct DialectTraits {
    parser::ExpressionSyntax expressions;
    u32 default_rules = 0;          ///< the relaxation rules that are enabled at the start of a source
    u32 all_rules = 0;              ///< the relaxation rules that OPT O+ enables
    bool is_named = false;          ///< the user named a dialect, so its quirks cause warnings instead of errors
    bool has_devpac_rules = false;  ///< CNOP pads with zeros, and an ORG inside a section is permanent
    bool aligns_data = false;
    bool has_letter_parameters = false;  ///< `\a` is a macro's tenth argument
    bool allows_spaces = false;          ///< a blank does not end the operands
    bool allows_relaxation = true;       ///< OPT may enable relaxation rules

    bool is_named_devpac() const { return is_named && has_devpac_rules; }
};

DialectTraits make_dialect_traits(const engine::AssemblyOptions& options);

}  // namespace wick::assembler::m68k
