// The GEMDOS executable: a 28-byte header, text, data, a DRI symbol table and the relocation table.

#include "linker/formats/prg.hpp"

#include <algorithm>

#include "linker/formats/byte_reader.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view prg_signature = "\x60\x1A";
constexpr u32 prg_header_size = 28;

constexpr u32 symbol_size = 14, short_name_size = 8;
enum SymbolType : u16 {
    long_name = 0x0048,  ///< HiSoft's extension: the next entry holds 14 more characters
    file_name = 0x0080,
    in_bss = 0x0100,
    in_text = 0x0200,
    in_data = 0x0400,
    in_register = 0x1000,
    global = 0x2000,
    equated = 0x4000,
    defined = 0x8000,
};
constexpr std::array<u16, 3> section_types{in_text, in_data, in_bss};

/// The relocation table entry that advances by `max_relocation_step` bytes without relocating.
constexpr u8 skip_marker = 1;
constexpr u32 max_relocation_step = 254;

const object::Segment& get_segment(const object::Program& program, object::SectionKind kind) {
    return program.segments[static_cast<std::size_t>(kind)];
}

/// Returns the DRI symbol table as vasm writes it: in reverse order.
Bytes make_symbol_table(const object::Program& program, bool is_text_relative) {
    Bytes table;
    if (program.tos_symbols == object::TosSymbols::none) return table;
    for (auto symbol = program.debug.symbols.rbegin(); symbol != program.debug.symbols.rend(); ++symbol) {
        if (symbol->local || symbol->name.starts_with('.')) continue;
        const bool is_long =
            program.tos_symbols == object::TosSymbols::long_names && symbol->name.size() > short_name_size;
        u32 type = equated;
        auto value = static_cast<u32>(symbol->value);
        if (const std::optional<object::SectionKind> section = symbol->section) {
            type = section_types[static_cast<std::size_t>(*section)];
            if (!is_text_relative) value -= get_segment(program, *section).address;
        }
        append_padded(table, symbol->name, short_name_size, 0);
        append_be(table, type | defined | (symbol->global ? global : 0) | (is_long ? long_name : 0), 2);
        append_be(table, value, 4);
        if (is_long) append_padded(table, symbol->name.substr(short_name_size), symbol_size, 0);
    }
    return table;
}

void append_relocations(Bytes& file, std::span<const u32> relocations) {
    append_be(file, relocations.empty() ? 0 : relocations.front(), 4);
    if (relocations.empty()) return;
    for (std::size_t i = 1; i < relocations.size(); ++i) {
        u32 step = relocations[i] - relocations[i - 1];
        for (; step > max_relocation_step; step -= max_relocation_step) file.push_back(skip_marker);
        file.push_back(static_cast<u8>(step));
    }
    file.push_back(0);
}

/// Guesses whether data and bss symbols are relative to the text segment. Devpac makes them relative to their own
/// segment, other tools to the text segment, and the file does not record which.
bool are_symbols_text_relative(const object::Program& program) {
    bool has_text_relative_value = false;
    for (const object::Symbol& symbol : program.debug.symbols) {
        if (!symbol.section || symbol.section == object::SectionKind::code) continue;
        const object::Segment& segment = get_segment(program, *symbol.section);
        const auto value = static_cast<u32>(symbol.value);
        if (value < segment.address) return false;
        has_text_relative_value |= value == segment.address || value > segment.size;
    }
    return has_text_relative_value;
}

/// Returns whether the symbol table is in a GNU format. GNU ld writes a signature in the header's `reserved` field. In
/// its a.out programs, `text` starts with a jump over a second header, which specifies the symbol format.
bool has_gnu_symbols(std::string_view reserved, ByteView text) {
    constexpr u16 jump_from_pc = 0x4EFB;
    constexpr std::size_t symbol_format_offset = 52;
    if (reserved != "MiNT") return reserved.starts_with("ELF");
    return text.size() >= symbol_format_offset + 4 && load_be16(&text[4]) == jump_from_pc &&
           load_be32(&text[symbol_format_offset]) == 0;
}

void read_symbols(ByteReader table, object::Program& program) {
    // Other symbol formats exist. TOS skips the table, so an unknown format is not an error.
    if (table.get_remaining_size() % symbol_size != 0) return;
    std::vector<object::Symbol>& symbols = program.debug.symbols;
    while (table.get_remaining_size() != 0) {
        object::Symbol symbol{strip_padding(table.read_bytes(short_name_size, "a symbol"))};
        const u16 type = table.read_be16();
        symbol.value = static_cast<i32>(table.read_be32());
        if ((type & long_name) == long_name && table.get_remaining_size() != 0) {
            symbol.name += strip_padding(table.read_bytes(symbol_size, "a symbol"));
        }
        const auto section = std::ranges::find(section_types, type & (in_text | in_data | in_bss));
        if (section != section_types.end())
            symbol.section = static_cast<object::SectionKind>(section - section_types.begin());
        if (!symbol.section) symbol.kind = object::SymbolKind::constant;
        symbol.global = (type & global) != 0;
        if ((symbol.section || (type & equated) != 0) && (type & (file_name | in_register)) == 0 &&
            !symbol.name.empty()) {
            const bool is_long = symbol.name.size() > short_name_size;
            program.tos_symbols = std::max(program.tos_symbols,
                                           is_long ? object::TosSymbols::long_names : object::TosSymbols::short_names);
            symbols.push_back(std::move(symbol));
        }
    }
    std::ranges::reverse(symbols);
    if (are_symbols_text_relative(program)) return;
    for (object::Symbol& symbol : symbols) {
        if (!symbol.section) continue;
        symbol.value = static_cast<i32>(static_cast<u32>(symbol.value) + get_segment(program, *symbol.section).address);
    }
}

void read_relocations(ByteReader& reader, object::Program& program) {
    constexpr std::string_view description = "the relocation table";
    const u32 end = get_segment(program, object::SectionKind::bss).address;
    std::size_t entry_offset = reader.get_offset();
    u64 address = reader.read_be32(description);
    if (address == 0) return;
    for (u8 step = 2; step != 0;) {
        if (step != skip_marker) {
            if (address % 2 != 0)
                fail_at_offset(diag::invalid_tos_program, entry_offset, "a relocation is at the odd address ${:X}",
                               address);
            if (address + 4 > end)
                fail_at_offset(diag::invalid_tos_program, entry_offset,
                               "the relocation at ${:X} is outside the text and data segments", address);
            program.relocations.push_back(static_cast<u32>(address));
        }
        entry_offset = reader.get_offset();
        // TOS also ends the table at the end of the file, and some released programs lack the final zero.
        step = reader.get_remaining_size() == 0 ? 0 : reader.read_u8(description);
        address += step == skip_marker ? max_relocation_step : step;
    }
}

}  // namespace

Bytes write_prg(const object::Program& program, bool has_text_relative_symbols) {
    if (!program.relocatable)
        fail(diag::format_limitation,
             "a TOS program must be relocatable, but the program has fixed addresses; remove the ORG, or write a .bin");
    const Bytes symbols = make_symbol_table(program, has_text_relative_symbols);
    Bytes file = to_bytes(prg_signature);
    file.reserve(prg_header_size + program.segments.back().address + symbols.size() + program.relocations.size() + 8);
    for (const object::Segment& segment : program.segments) append_be(file, segment.size, 4);
    for (const u32 field : {static_cast<u32>(symbols.size()), 0U, program.tos_flags}) append_be(file, field, 4);
    append_be(file, 0, 2);
    for (const object::Segment& segment : program.segments) append(file, segment.bytes);
    append(file, symbols);
    append_relocations(file, program.relocations);
    return file;
}

object::Program read_prg(ByteView file) {
    ByteReader reader(file);
    reader.expect_signature(prg_signature, "a TOS program");
    ByteReader header = reader.read_region(prg_header_size - prg_signature.size(), "the header");
    object::Program program{.cpu = Cpu::m68000, .relocatable = true};
    u32 address = 0;
    for (const object::SectionKind kind :
         {object::SectionKind::code, object::SectionKind::data, object::SectionKind::bss}) {
        const u32 size = header.read_be32();
        if (u64{address} + size > limits::output_size) {
            fail_at_offset(diag::invalid_tos_program, header.get_offset() - 4,
                           "a segment of {} bytes does not fit the 68000's address space", size);
        }
        object::Segment segment{address, no_bank, kind, size};
        if (kind != object::SectionKind::bss) {
            append(segment.bytes, reader.read_bytes(size, kind == object::SectionKind::code ? "the text segment"
                                                                                            : "the data segment"));
        }
        program.segments.push_back(std::move(segment));
        address += size;
    }
    const ByteReader symbols = reader.read_region(header.read_be32(), "the symbol table");
    if (!has_gnu_symbols(as_text(header.read_bytes(4, "the header")), program.segments[0].bytes))
        read_symbols(symbols, program);
    program.tos_flags = header.read_be32();
    // Size-optimised programs omit an empty relocation table, and TOS runs them.
    const bool is_absolute = header.read_be16() != 0;
    if (!is_absolute && reader.get_remaining_size() != 0) read_relocations(reader, program);
    return program;
}

}  // namespace wick::linker::formats
