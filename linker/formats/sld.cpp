// Version 1 of the format that sjasmplus's manual defines: file|line|macro file|macro line|page|value|type|data.

#include "linker/formats/sld.hpp"

#include <algorithm>
#include <iterator>

#include "linker/formats/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {
namespace {

/// Removes and returns the part of `name` after its last dot, or returns "" if either side of that dot is empty.
std::string_view remove_last_component(std::string_view& name) {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos || dot == 0 || dot + 1 == name.size()) return {};
    const std::string_view part = name.substr(dot + 1);
    name = name.substr(0, dot);
    return part;
}

/// Formats the data field of a label record: the module, the main label, the local label and the traits.
std::string format_label_data(const object::Symbol& symbol) {
    std::string_view module = symbol.name;
    const std::string_view local = symbol.local ? remove_last_component(module) : "";
    std::string_view main = remove_last_component(module);
    if (main.empty()) std::swap(main, module);
    return fmt::format("{},{},{}{}{}", module, main, local, local.empty() ? "" : ",+local",
                       symbol.kind == object::SymbolKind::label ? "" : ",+equ");
}

LinearAddress get_symbol_linear_address(const object::Symbol& symbol) {
    return to_linear_address(symbol.value & 0xFFFF, symbol.bank);
}

class SldWriter {
public:
    explicit SldWriter(const object::Program& program)
        : files_(program.debug.files), is_48k_(program.model.value_or(Model::spectrum48) == Model::spectrum48) {
        for (const object::Segment& segment : program.segments) {
            if ((to_linear_address(segment.address, segment.bank) & 0xFFFF) != segment.address)
                remapped_segments_.push_back(&segment);
        }
        append_record("{}|1||0|-1|-1|Z|pages.size:16384,pages.count:{},slots.count:4,slots.adr:0,16384,32768,49152\n",
                      files_.empty() ? "" : files_.front(), is_48k_ ? 4 : 8);
    }

    void add_symbol(const object::Symbol& symbol) {
        const bool has_page = symbol.kind == object::SymbolKind::label || symbol.bank != no_bank;
        append_record("{}|{}||0|{}|{}|L|{}\n", files_[symbol.source.file], symbol.source.line,
                      has_page ? get_page_number(get_symbol_linear_address(symbol)) : -1, symbol.value,
                      format_label_data(symbol));
    }

    void add_instruction(const object::LineSpan& span) {
        const bool in_macro = span.expansion.line != 0;
        const object::SourceLine outer = span.get_outer_line();
        append_record("{}|{}|{}|{}|{}|{}|T|\n", files_[outer.file], outer.line,
                      span.source.file != outer.file ? files_[span.source.file] : "", in_macro ? span.source.line : 0,
                      get_page_number(span.start), to_cpu_address(span.start));
    }

    std::string text{sld_version_line};

private:
    template <typename... Args>
    void append_record(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
    }

    /// Returns the SLD page number. On a 48K, pages are the 16 KiB slots. On a 128K, sjasmplus maps page 7 over the
    /// ROM.
    int get_page_number(LinearAddress linear_address) const {
        constexpr std::array<int, 4> default_pages{7, 5, 2, 0};
        return static_cast<int>(is_48k_                   ? linear_address >> 14 & 3
                                : linear_address > 0xFFFF ? linear_address >> 16
                                                          : default_pages[linear_address >> 14]);
    }

    u32 to_cpu_address(LinearAddress linear_address) const {
        for (const object::Segment* segment : remapped_segments_) {
            const u32 offset = linear_address - to_linear_address(segment->address, segment->bank);
            if (offset < segment->size) return segment->address + offset;
        }
        return linear_address & 0xFFFF;
    }

    std::span<const std::string> files_;
    bool is_48k_;
    std::vector<const object::Segment*>
        remapped_segments_;  ///< segments assembled for a slot other than their bank's default
};

}  // namespace

std::string write_sld(const object::Program& program) {
    if (program.cpu != Cpu::z80)
        fail<UsageError>(diag::cpu_mismatch, "an SLD file can describe only Z80 code; use --sym for the 68000");
    std::vector<const object::Symbol*> labels, constants;
    for (const object::Symbol& symbol : program.debug.symbols) {
        if (symbol.source.line == 0 || symbol.kind == object::SymbolKind::variable) continue;
        (symbol.kind == object::SymbolKind::label ? labels : constants).push_back(&symbol);
    }
    std::ranges::stable_sort(labels, {}, [](const object::Symbol* label) { return get_symbol_linear_address(*label); });

    // DeZog takes an instruction's module and local-label scope from the preceding symbol record.
    SldWriter writer(program);
    auto label = labels.begin();
    for (const object::LineSpan& span : program.debug.lines) {
        if (!span.is_code || span.source.line == 0) continue;
        for (; label != labels.end() && get_symbol_linear_address(**label) <= span.start; ++label)
            writer.add_symbol(**label);
        writer.add_instruction(span);
    }
    for (; label != labels.end(); ++label) writer.add_symbol(**label);
    for (const object::Symbol* constant : constants) writer.add_symbol(*constant);
    return std::move(writer.text);
}

}  // namespace wick::linker::formats
