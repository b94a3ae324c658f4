#include "assembler/z80/keywords.hpp"

namespace wick::assembler::z80 {

Keywords::Keywords(DialectMode mode) : allows_leading_dot_(mode != DialectMode::pasmo) {
    for (std::size_t i = 0; i < isa::z80::mnemonic_names.size(); ++i)
        table_.add(isa::z80::mnemonic_names[i],
                   {isa::z80::mnemonic_names[i], nullptr, static_cast<isa::z80::Mnemonic>(i)});
    for (const std::span<const Directive> group :
         {get_block_directives(), get_data_directives(), get_debugger_directives(), get_define_directives(),
          get_instruction_directives(), get_label_directives(), get_macro_directives(), get_schedule_directives(),
          get_placement_directives(), get_saving_directives(), get_script_directives(), get_setting_directives()}) {
        for (const Directive& directive : group) {
            if (mode == DialectMode::pasmo && directive.origin == KeywordOrigin::sjasmplus) continue;
            for (std::string_view rest = directive.names; !rest.empty();) {
                const std::string_view name = rest.substr(0, rest.find(' '));
                table_.add(name, {name, &directive});
                rest.remove_prefix(std::min(name.size() + 1, rest.size()));
            }
        }
    }
}

std::vector<std::string_view> Keywords::list_names() const {
    std::vector<std::string_view> names;
    for (const auto& entry : table_.get_entries()) names.push_back(entry.name);
    return names;
}

const Keyword* Keywords::find_keyword(std::string_view word) const {
    if (const Keyword* keyword = table_.find(word)) return keyword;
    if (!allows_leading_dot_ || word.size() < 2 || word[0] != '.' || word[1] == '.') return nullptr;
    const Keyword* undotted = find_keyword(word.substr(1));
    return undotted != nullptr && undotted->directive != nullptr ? undotted : nullptr;
}

}  // namespace wick::assembler::z80
