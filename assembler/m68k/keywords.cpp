#include "assembler/m68k/keywords.hpp"

namespace wick::assembler::m68k {

Keywords make_keywords() {
    Keywords keywords;
    for (const isa::m68k::Mnemonic& mnemonic : isa::m68k::get_mnemonics())
        keywords.add(mnemonic.name, {.mnemonic = &mnemonic});
    for (const std::span<const Directive> group :
         {get_data_directives(), get_symbol_directives(), get_control_directives(), get_macro_directives(),
          get_schedule_directives(), get_section_directives(), get_option_directives()}) {
        for (const Directive& directive : group) keywords.add(directive.name, {.directive = &directive});
    }
    return keywords;
}

}  // namespace wick::assembler::m68k
