#pragma once

#include <span>
#include <string_view>

#include "assembler/engine/front_end.hpp"
#include "assembler/isa/m68k/table.hpp"
#include "assembler/parser/keyword_table.hpp"

namespace wick::assembler::m68k {

class LineParser;

struct Directive {
    std::string_view name;
    /// Parses the arguments. Returns nullptr if the directive has no effect.
    const engine::Statement* (*parse_directive)(LineParser&);
    parser::BlockRole structure = parser::BlockRole::none;
    /// Delays interning the label until the arguments are parsed. The symbol table lists names in the order of
    /// interning, and vasm lists the label of an EQU after the names in its value.
    bool is_assignment = false;
};

std::span<const Directive> get_control_directives();
std::span<const Directive> get_data_directives();
std::span<const Directive> get_macro_directives();
std::span<const Directive> get_schedule_directives();
std::span<const Directive> get_option_directives();
std::span<const Directive> get_section_directives();
std::span<const Directive> get_symbol_directives();

/// A mnemonic or a directive. Exactly one member is set.
struct Keyword {
    const isa::m68k::Mnemonic* mnemonic = nullptr;
    const Directive* directive = nullptr;
};

using Keywords = parser::KeywordTable<Keyword>;

/// Returns a table of every mnemonic and directive.
Keywords make_keywords();

}  // namespace wick::assembler::m68k
