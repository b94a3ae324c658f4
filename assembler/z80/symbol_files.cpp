#include "assembler/z80/symbol_files.hpp"

#include <algorithm>
#include <map>

namespace wick::assembler::z80 {
namespace {

std::string format_sjasmplus_symbols(const Z80FrontEnd& front_end) {
    std::string text;
    for (const Name* name : list_sorted_symbols(front_end)) text += format_equate(name->text, name->value);
    return text;
}

/// Returns the table at the end of a listing, in which X marks a symbol that is never used.
std::string format_listing_symbols(const Z80FrontEnd& front_end) {
    std::string text = fmt::format("\nValue    Label\n------ - {:-<59}\n", "");
    for (const Name* name : list_sorted_symbols(front_end))
        text += fmt::format("0x{:04X} {} {}\n", static_cast<u32>(name->value.number), name->used_pass == 0 ? 'X' : ' ',
                            name->text);
    return text;
}

/// pasmo omits variables and the symbols of the command line, and names each local symbol by a serial number.
std::string format_pasmo_symbols(const Z80FrontEnd& front_end, bool only_public) {
    std::map<std::string, u16> values;
    u32 local_count = 0;
    for (const Name* name : front_end.assembler.names.get_all_names()) {
        // A name that LOCAL declares has a number even if it is never defined. The name of a scope ends in '>'.
        const bool is_local = name->is_local || (name->is_hidden && !name->text.ends_with('>'));
        local_count += is_local ? 1 : 0;
        if (!front_end.assembler.symbols.is_defined(*name) || !name->value.is_integer()) continue;
        const std::string text = is_local                                ? fmt::format("{:08X}", local_count - 1)
                                 : front_end.dialect.syntax.ignores_case ? to_upper(name->text)
                                                                         : std::string(name->text);
        if (only_public ? name->is_exported
                        : name->kind != linker::object::SymbolKind::variable && name->source.line != 0)
            values[text] = static_cast<u16>(name->value.number);
    }
    std::string text;
    for (const auto& [name, value] : values)
        text += fmt::format("{}{}EQU 0{:04X}H\n", name,
                            name.size() < 8    ? "\t\t"
                            : name.size() < 16 ? "\t"
                                               : " ",
                            value);
    return text;
}

}  // namespace

std::vector<const Name*> list_sorted_symbols(const Z80FrontEnd& front_end) {
    std::vector<const Name*> symbols;
    for (const Name* name : front_end.assembler.names.get_all_names()) {
        if (front_end.assembler.symbols.is_defined(*name) && !name->is_hidden && name->value.is_integer())
            symbols.push_back(name);
    }
    const auto to_lower_byte = [](char c) { return static_cast<u8>(to_lower(c)); };
    std::ranges::sort(symbols, [&](const Name* a, const Name* b) {
        if (equals_ignoring_case(a->text, b->text)) return a->text < b->text;
        return std::ranges::lexicographical_compare(a->text, b->text, {}, to_lower_byte, to_lower_byte);
    });
    return symbols;
}

void add_symbol_files(Z80FrontEnd& front_end, engine::Assembly& assembly) {
    const engine::Z80PeerOptions& options = front_end.assembler.options.z80_peer;
    if (options.symbol_path) {
        front_end.outputs.create_file(options.symbol_path->string()) =
            to_bytes(front_end.dialect.is_pasmo() ? format_pasmo_symbols(front_end, false)
                                                  : format_sjasmplus_symbols(front_end));
    }
    if (options.public_symbol_path)
        front_end.outputs.create_file(options.public_symbol_path->string()) =
            to_bytes(format_pasmo_symbols(front_end, true));
    if (options.lists_symbols) assembly.listing += format_listing_symbols(front_end);
}

}  // namespace wick::assembler::z80
