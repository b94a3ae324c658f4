#include "linker/formats/map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "linker/object/free_space.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::array<std::string_view, 3> section_kind_names{"code", "data", "bss"};

std::string format_address(const object::Program& program, u32 address, Bank bank) {
    if (program.cpu == Cpu::m68000) return fmt::format("${:06X}", address);
    return bank == no_bank ? fmt::format("${:04X}", address) : fmt::format("{}:${:04X}", bank, address);
}

void write_sections(std::string& text, const object::Program& program) {
    std::vector<const object::MapEntry*> entries;
    entries.reserve(program.map.size());
    for (const object::MapEntry& entry : program.map) entries.push_back(&entry);
    std::ranges::stable_sort(entries, {}, [](const object::MapEntry* entry) {
        return std::pair(entry->dropped, to_linear_address(entry->address, entry->bank));
    });
    constexpr std::string_view row_format = "{:>8} {:>8} {:>8}  {:4}  {:16} {}\n";
    const auto out = std::back_inserter(text);
    fmt::format_to(out, row_format, "start", "end", "bytes", "kind", "section", "object");
    for (const object::MapEntry* entry : entries) {
        fmt::format_to(
            out, row_format, entry->dropped ? "dropped" : format_address(program, entry->address, entry->bank),
            entry->dropped ? "" : format_address(program, entry->address + entry->size - 1, no_bank), entry->size,
            section_kind_names[static_cast<std::size_t>(entry->kind)], entry->section, entry->object);
    }
}

void write_banks(std::string& text, const object::Program& program) {
    object::FreeSpace space;
    for (const object::Segment& segment : program.segments)
        space.reserve_extent(object::make_extent(segment.address, segment.bank, segment.size));
    constexpr std::string_view row_format = "{:>8} {:>8} {:>8} {:>8}  {}\n";
    const auto out = std::back_inserter(text);
    fmt::format_to(out, row_format, "bank", "seen at", "used", "free", "largest gap");
    for (Bank bank = 0; bank < 8; ++bank) {
        if (object::is_paged_bank(bank) && program.model.value_or(Model::spectrum48) == Model::spectrum48) continue;
        const u64 free_size = space.count_free_bytes(object::get_bank_extent(bank));
        const object::Extent gap = space.find_largest_gap(object::get_bank_extent(bank));
        fmt::format_to(out, row_format, bank, format_address(program, to_linear_address(0, bank) & 0xFFFF, no_bank),
                       object::bank_size - free_size, free_size,
                       free_size == 0 ? "none" : fmt::format("{} at ${:04X}", gap.size(), gap.start & 0xFFFF));
    }
}

void write_totals(std::string& text, const object::Program& program) {
    for (std::size_t kind = 0; kind < section_kind_names.size(); ++kind) {
        u64 total = 0;
        for (const object::Segment& segment : program.segments)
            total += segment.kind == static_cast<object::SectionKind>(kind) ? segment.size : 0;
        text += fmt::format("{:>8} {:>8} bytes\n", section_kind_names[kind], total);
    }
}

void write_labels(std::string& text, const object::Program& program) {
    std::vector<const object::Symbol*> labels;
    for (const object::Symbol& symbol : program.debug.symbols) {
        if (symbol.kind == object::SymbolKind::label && !symbol.local) labels.push_back(&symbol);
    }
    std::ranges::stable_sort(labels, {}, [](const object::Symbol* label) {
        return to_linear_address(static_cast<u32>(label->value), label->bank);
    });
    for (const object::Symbol* label : labels) {
        const object::SourceLine source = label->source;
        text += fmt::format("{:>8}  ", format_address(program, static_cast<u32>(label->value), label->bank));
        text += source.line == 0
                    ? label->name
                    : fmt::format("{:32} {}:{}", label->name, program.debug.files[source.file], source.line);
        text += '\n';
    }
}

}  // namespace

std::string write_map(const object::Program& program) {
    std::string text =
        fmt::format("Entry point {}{}\n\nSections\n", format_address(program, program.entry, program.entry_bank),
                    program.relocatable ? "; addresses count from where TOS loads the program" : "");
    write_sections(text, program);
    text += "\nMemory\n";
    (program.cpu == Cpu::z80 ? write_banks : write_totals)(text, program);
    text += "\nLabels\n";
    write_labels(text, program);
    return text;
}

}  // namespace wick::linker::formats
