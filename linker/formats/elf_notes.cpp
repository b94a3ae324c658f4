// The notes section is a sequence of unsigned LEB128 numbers and length-prefixed strings, in the order of write_notes.

#include "linker/formats/elf_notes.hpp"
#include "linker/formats/diagnostic_ids.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace wick::linker::formats {
namespace {

constexpr u32 notes_version = 3, oldest_notes_version = 2;

class NoteWriter {
public:
    void write_number(u64 value) {
        for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<u8>(value | 0x80));
        bytes.push_back(static_cast<u8>(value));
    }
    void write_string(std::string_view value) {
        write_number(value.size());
        append(bytes, as_bytes(value));
    }
    void write_optional(std::optional<u32> value) { write_number(value ? u64{*value} + 1 : 0); }
    void write_bank(Bank value) { write_number(static_cast<u64>(value + 1)); }
    void write_source_line(object::SourceLine value) {
        write_number(value.line);
        if (value.line != 0) write_number(value.file);
    }

    Bytes bytes;
};

class NoteReader {
public:
    NoteReader(ByteReader reader, const object::Object& object) : reader_(reader), object_(object) {}

    /// Reads a number, which must be less than `limit`.
    u64 read_bounded_number(u64 limit) {
        const std::size_t start = reader_.get_offset();
        u64 value = 0;
        for (unsigned shift = 0; shift < 35; shift += 7) {
            const u8 byte = reader_.read_u8("a number");
            value |= u64{byte & 0x7FU} << shift;
            if (byte >= 0x80) continue;
            if (value < limit) return value;
            break;
        }
        fail_at_offset(diag::invalid_elf_object, start, "a number in section '{}' is out of range", notes_section);
    }
    u32 read_number() { return static_cast<u32>(read_bounded_number(u64{1} << 32)); }
    /// Reads an item count. Each item takes at least one byte, so the remaining size bounds it.
    std::size_t read_count() { return read_bounded_number(reader_.get_remaining_size()); }
    bool read_flag() { return read_bounded_number(2) != 0; }
    std::string_view read_string() { return as_text(reader_.read_bytes(read_number(), "a name")); }
    std::optional<u32> read_optional(u64 limit = u64{1} << 32) {
        const u64 value = read_bounded_number(limit + 1);
        return value == 0 ? std::nullopt : std::optional(static_cast<u32>(value - 1));
    }
    Bank read_bank() { return static_cast<Bank>(read_bounded_number(129) - 1); }
    object::SourceLine read_source_line() {
        const u32 line = read_number();
        return {line == 0 ? 0 : static_cast<u32>(read_bounded_number(object_.files.size())), line};
    }
    const ByteReader& get_byte_reader() const { return reader_; }

private:
    ByteReader reader_;
    const object::Object& object_;
};

void write_section_notes(NoteWriter& writer, const object::Section& section) {
    writer.write_optional(section.placement.address);
    writer.write_bank(section.placement.bank);
    writer.write_number(section.placement.within_page);
    writer.write_number(section.placement.uncontended);
    writer.write_source_line(section.source);
    writer.write_optional(section.run_address);
    for (const object::Fixup& fixup : section.fixups) {
        writer.write_number(static_cast<u64>(fixup.kind));
        writer.write_source_line(fixup.source);
    }
    writer.write_number(section.lines.size());
    for (const object::LineSpan& span : section.lines) {
        writer.write_number(span.start);
        writer.write_number(span.size);
        writer.write_source_line(span.source);
        writer.write_source_line(span.expansion);
        writer.write_number(span.is_code);
    }
}

void read_section_notes(NoteReader& note_reader, object::Section& section) {
    section.placement.address = note_reader.read_optional();
    section.placement.bank = note_reader.read_bank();
    section.placement.within_page = note_reader.read_flag();
    section.placement.uncontended = note_reader.read_flag();
    section.source = note_reader.read_source_line();
    section.run_address = note_reader.read_optional();
    for (object::Fixup& fixup : section.fixups) {
        const auto kind = static_cast<object::FixupKind>(
            note_reader.read_bounded_number(static_cast<u64>(object::FixupKind::high_byte) + 1));
        if (object::get_field_size(kind) == object::get_field_size(fixup.kind)) fixup.kind = kind;
        fixup.source = note_reader.read_source_line();
    }
    section.lines.resize(note_reader.read_count());
    for (object::LineSpan& span : section.lines)
        span = {note_reader.read_number(), note_reader.read_number(), note_reader.read_source_line(),
                note_reader.read_source_line(), note_reader.read_flag()};
}

/// Reads the symbol attributes and restores the original symbol order. Symbols are matched by name, because ELF puts
/// local symbols first and `strip` removes some.
void read_symbol_notes(NoteReader& note_reader, object::Object& object) {
    std::unordered_map<std::string_view, u32> symbol_indices;
    for (u32 i = 0; i < object.symbols.size(); ++i) symbol_indices.try_emplace(object.symbols[i].name, i);
    std::vector<u32> ranks(object.symbols.size(), ~0U);
    for (u32 rank = 0, count = note_reader.read_number(); rank < count; ++rank) {
        const auto found = symbol_indices.find(note_reader.read_string());
        object::ObjectSymbol attributes{.kind = static_cast<object::SymbolKind>(note_reader.read_bounded_number(4)),
                                        .bank = note_reader.read_bank(),
                                        .local = note_reader.read_flag(),
                                        .source = note_reader.read_source_line()};
        if (found == symbol_indices.end()) continue;
        ranks[found->second] = rank;
        object::ObjectSymbol& symbol = object.symbols[found->second];
        if (symbol.kind != object::SymbolKind::undefined && attributes.kind != object::SymbolKind::undefined)
            symbol.kind = attributes.kind;
        symbol.bank = attributes.bank;
        symbol.local = attributes.local;
        symbol.source = attributes.source;
    }

    std::vector<u32> order(ranks.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](u32 index) { return ranks[index]; });
    std::vector<object::ObjectSymbol> symbols;
    symbols.reserve(order.size());
    for (const u32 index : order) {
        ranks[index] = static_cast<u32>(symbols.size());
        symbols.push_back(std::move(object.symbols[index]));
    }
    object.symbols = std::move(symbols);
    for (object::Section& section : object.sections) {
        for (object::Fixup& fixup : section.fixups) {
            if (fixup.external) fixup.target = ranks[fixup.target];
        }
    }
}

void write_expansion_notes(NoteWriter& writer, const object::Object& object) {
    writer.write_number(object.macro_calls.size());
    for (const object::ExpandedLine& call : object.macro_calls) {
        writer.write_source_line(call.source);
        writer.write_number(call.macro_call);
        writer.write_number(call.repetition);
    }
    for (const object::Section& section : object.sections) {
        for (const object::LineSpan& span : section.lines) {
            writer.write_number(span.macro_call);
            writer.write_number(span.repetition);
        }
    }
}

void read_expansion_notes(NoteReader& note_reader, object::Object& object) {
    const auto read_macro_call = [&] {
        return static_cast<u32>(note_reader.read_bounded_number(object.macro_calls.size() + 1));
    };
    for (u32 count = note_reader.read_number(); count != 0; --count)
        object.macro_calls.push_back({note_reader.read_source_line(), read_macro_call(), note_reader.read_number()});
    for (object::Section& section : object.sections) {
        for (object::LineSpan& span : section.lines) {
            span.macro_call = read_macro_call();
            span.repetition = note_reader.read_number();
        }
    }
}

}  // namespace

Bytes write_notes(const object::Object& object) {
    NoteWriter writer;
    writer.write_number(notes_version);
    writer.write_number(object.sections.size());
    for (const object::Section& section : object.sections) {
        writer.write_number(section.size);
        writer.write_number(section.fixups.size());
    }
    writer.write_optional(object.model ? std::optional(static_cast<u32>(*object.model)) : std::nullopt);
    writer.write_optional(object.tos_flags);
    writer.write_number(static_cast<u64>(object.tos_symbols));
    writer.write_number(object.entry.has_value());
    if (const std::optional<object::ObjectSymbol>& entry = object.entry) {
        writer.write_optional(entry->section == object::ObjectSymbol::no_section ? std::nullopt
                                                                                 : std::optional(entry->section));
        writer.write_number(static_cast<u32>(entry->value));
        writer.write_bank(entry->bank);
    }
    writer.write_number(object.files.size());
    for (const std::string& file : object.files) writer.write_string(file);
    for (const object::Section& section : object.sections) write_section_notes(writer, section);
    writer.write_number(object.symbols.size());
    for (const object::ObjectSymbol& symbol : object.symbols) {
        writer.write_string(symbol.name);
        writer.write_number(static_cast<u64>(symbol.kind));
        writer.write_bank(symbol.bank);
        writer.write_number(symbol.local);
        writer.write_source_line(symbol.source);
    }
    write_expansion_notes(writer, object);
    return std::move(writer.bytes);
}

void read_notes(ByteReader notes, object::Object& object) {
    NoteReader note_reader(notes, object);
    const auto require_match = [&](bool matches) {
        if (matches) return;
        fail_at_offset(diag::invalid_elf_object, note_reader.get_byte_reader().get_offset(),
                       "section '{0}' does not match the rest of the object; if another tool has modified the object, "
                       "remove that section with 'objcopy -R {0}'",
                       notes_section);
    };
    const u32 version = note_reader.read_number();
    if (version < oldest_notes_version || version > notes_version)
        fail_at_offset(diag::unsupported_elf_object, notes.get_offset(),
                       "the object was written by another version of wick; assemble it again");
    require_match(note_reader.read_number() == object.sections.size());
    for (const object::Section& section : object.sections) {
        require_match(note_reader.read_number() == section.size && note_reader.read_number() == section.fixups.size());
    }
    if (const std::optional<u32> model = note_reader.read_optional(model_names.size()))
        object.model = static_cast<Model>(*model);
    object.tos_flags = note_reader.read_optional();
    object.tos_symbols = static_cast<object::TosSymbols>(note_reader.read_bounded_number(3));
    if (note_reader.read_flag()) {
        object.entry = {
            .section = note_reader.read_optional(object.sections.size()).value_or(object::ObjectSymbol::no_section),
            .value = static_cast<i32>(note_reader.read_number()),
            .bank = note_reader.read_bank()};
    }
    for (std::size_t file_count = note_reader.read_count(); file_count != 0; --file_count)
        object.files.emplace_back(note_reader.read_string());
    for (object::Section& section : object.sections) read_section_notes(note_reader, section);
    read_symbol_notes(note_reader, object);
    if (version > oldest_notes_version) read_expansion_notes(note_reader, object);
    require_match(note_reader.get_byte_reader().get_remaining_size() == 0);
}

}  // namespace wick::linker::formats
