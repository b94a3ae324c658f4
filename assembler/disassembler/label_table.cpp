#include "assembler/disassembler/label_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wick::assembler::disassembler {
namespace {

/// Returns whether the assembler would parse `name` as a register, a condition or an operator.
bool is_reserved(Cpu cpu, std::string_view name) {
    constexpr std::string_view z80 =
        " a b c d e f h l i r af bc de hl sp ix iy ixh ixl iyh iyl xh xl yh yl hx lx hy ly "
        "nz z nc po pe p m s ns v nv low high not and or xor mod shl shr abs norel exist sizeof "
        "eq ne lt le gt ge nul defined ";
    constexpr std::string_view m68000 = " d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 sp usp sr ccr pc narg reptn ";
    return (cpu == Cpu::z80 ? z80 : m68000).contains(' ' + to_lower(name) + ' ');
}

std::string format_with_offset(const std::string& name, i64 offset) {
    return offset == 0 ? name : fmt::format("{}{:+}", name, offset);
}

}  // namespace

LabelTable::LabelTable(const linker::object::Program& program, const CodeDiscovery& discovery)
    : program_(program),
      discovery_(discovery),
      preserves_symbol_table_(program.tos_symbols != linker::object::TosSymbols::none) {
    for (const linker::object::Symbol& symbol : program.debug.symbols) {
        const std::string& name = symbol_names_.emplace_back(make_unique_name(symbol.name));
        if (const std::optional<RegionPosition> position = discovery.find_position(symbol)) {
            by_position_.emplace(*position, name);
            globals_.try_emplace(*position, name);
        } else if (symbol.kind == linker::object::SymbolKind::label && !program.relocatable) {
            external_labels_.try_emplace(static_cast<u32>(symbol.value), name);
        }
    }
    if (const std::optional<RegionPosition> entry = discovery.find_position(program.entry, program.entry_bank);
        entry && !preserves_symbol_table_) {
        if (!globals_.contains(*entry)) by_position_.emplace(*entry, globals_[*entry] = make_unique_name("start"));
    }
    for (const auto& [from, to] : discovery.get_references()) add_label(from, to);
}

std::string LabelTable::make_unique_name(std::string_view preferred_name) {
    std::string name(preferred_name.substr(0, 100));
    for (char& c : name) {
        const bool is_atari_letter = program_.cpu == Cpu::m68000 && static_cast<u8>(c) >= 0x80;
        if (!is_letter(c) && !is_digit(c) && !is_atari_letter) c = '_';
    }
    if (name.empty() || is_digit(name.front())) name.insert(0, 1, '_');
    if (is_reserved(program_.cpu, name) || name.starts_with("__")) name += '_';
    while (const u32 use_count = name_use_counts_[name]++) name += fmt::format("_{}", use_count + 1);
    return name;
}

std::optional<RegionPosition> LabelTable::find_scope(RegionPosition position) const {
    const auto after = globals_.upper_bound(position);
    if (after == globals_.begin() || std::prev(after)->first.region != position.region) return std::nullopt;
    return std::prev(after)->first;
}

void LabelTable::add_label(RegionPosition from, RegionPosition to) {
    if (by_position_.contains(to)) return;
    to = discovery_.find_item_start(to);
    if (by_position_.contains(to)) return;
    const std::string name =
        fmt::format("L{:04X}", discovery_.get_regions()[to.region].get_linear_address() + to.offset);
    if (!preserves_symbol_table_) {
        by_position_.emplace(to, globals_[to] = make_unique_name(name));
    } else if (from.region == to.region && find_scope(from) == find_scope(to)) {
        by_position_.emplace(to, '.' + name);
    }
}

std::string LabelTable::format_address(u32 address, RegionPosition from) const {
    const std::optional<RegionPosition> to =
        discovery_.find_position(address, discovery_.get_regions()[from.region].bank);
    if (!to) {
        const auto found = external_labels_.find(address);
        return found != external_labels_.end() ? found->second : "";
    }
    const bool shares_scope =
        !preserves_symbol_table_ || (from.region == to->region && find_scope(from) == find_scope(*to));
    for (const RegionPosition position : {*to, discovery_.find_item_start(*to)}) {
        const auto found = by_position_.lower_bound(position);
        if (found != by_position_.end() && found->first == position &&
            (shares_scope || !found->second.starts_with('.'))) {
            return format_with_offset(found->second, to->offset - position.offset);
        }
    }
    const std::optional<RegionPosition> scope = preserves_symbol_table_ ? find_scope(*to) : std::nullopt;
    return scope ? format_with_offset(globals_.at(*scope), to->offset - scope->offset) : "";
}

}  // namespace wick::assembler::disassembler
