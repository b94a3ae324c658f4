#pragma once

#include "assembler/isa/z80/table.hpp"
#include "assembler/parser/keyword_table.hpp"
#include "assembler/z80/statement_cursor.hpp"
#include "assembler/z80/syntax.hpp"

namespace wick::assembler::z80 {

/// The dialects that have a keyword. A user's label or macro takes precedence over a keyword that only wick has.
enum class KeywordOrigin : u8 { both, sjasmplus, pasmo, wick };

/// A directive is either parsed once into a statement or, where speed matters less, parsed each time it runs.
struct Directive {
    using Parse = const Statement* (*)(StatementCursor&);
    using Run = void (*)(Z80FrontEnd&, Cursor&);

    constexpr Directive(std::string_view spellings, KeywordOrigin keyword_origin, Parse parser,
                        parser::BlockRole block_role = parser::BlockRole::none)
        : names(spellings), origin(keyword_origin), structure(block_role), parse(parser) {}
    constexpr Directive(std::string_view spellings, KeywordOrigin keyword_origin, Run runner,
                        parser::BlockRole block_role = parser::BlockRole::none)
        : names(spellings), origin(keyword_origin), structure(block_role), run(runner) {}

    std::string_view names;  ///< separated by spaces
    KeywordOrigin origin;
    parser::BlockRole structure;
    Parse parse = nullptr;
    Run run = nullptr;
};

// The directive tables, one for each file of directives.
std::span<const Directive> get_block_directives();
std::span<const Directive> get_data_directives();
std::span<const Directive> get_debugger_directives();
std::span<const Directive> get_define_directives();
std::span<const Directive> get_instruction_directives();
std::span<const Directive> get_label_directives();
std::span<const Directive> get_macro_directives();
std::span<const Directive> get_schedule_directives();
std::span<const Directive> get_placement_directives();

std::span<const Directive> get_saving_directives();
std::span<const Directive> get_script_directives();
std::span<const Directive> get_setting_directives();

/// A mnemonic, or else a directive.
struct Keyword {
    std::string_view name;

    const Directive* directive = nullptr;
    isa::z80::Mnemonic mnemonic{};

    KeywordOrigin get_origin() const { return directive == nullptr ? KeywordOrigin::both : directive->origin; }
    parser::BlockRole get_structure() const {
        return directive == nullptr ? parser::BlockRole::none : directive->structure;
    }
};

class Keywords {
public:
    explicit Keywords(DialectMode mode);

    /// Returns the keyword `word` in any letter case, or null. Except in pasmo, a directive may start with a dot.
    const Keyword* find_keyword(std::string_view word) const;
    std::vector<std::string_view> list_names() const;

private:
    bool allows_leading_dot_;
    parser::KeywordTable<Keyword> table_;
};

}  // namespace wick::assembler::z80
