#include "assembler/keyword_list.hpp"

#include "assembler/m68k/keywords.hpp"
#include "assembler/z80/keywords.hpp"

namespace wick::assembler {

std::vector<std::string_view> list_keywords(Cpu cpu) {
    if (cpu == Cpu::z80) return z80::Keywords(z80::DialectMode::sjasmplus).list_names();
    std::vector<std::string_view> names;
    for (const m68k::Keywords keywords = m68k::make_keywords(); const auto& entry : keywords.get_entries())
        names.push_back(entry.name);
    return names;
}

}  // namespace wick::assembler
