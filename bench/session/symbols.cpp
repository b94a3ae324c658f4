#include "bench/session/symbols.hpp"

#include <algorithm>

#include "bench/debug/symbol_validation.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::bench::session {
namespace {

/// Returns the element size of the data directive `word`. The Z80's `ds` has none, because it reserves data of any
/// type.
std::optional<u32> get_declared_size(Cpu cpu, std::string_view word) {
    if (word.starts_with('.')) word.remove_prefix(1);
    const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::contains(names, word);
    };
    if (is_one_of({"db", "defb", "byte", "dm", "defm", "dz", "dc.b", "dcb.b", "blk.b"})) return 1;
    if (is_one_of({"dw", "defw", "word", "dc.w", "ds.w", "dcb.w", "blk.w", "dr.w"})) return 2;
    if (is_one_of({"dd", "defd", "dword", "dl", "dc.l", "ds.l", "dcb.l", "blk.l", "dr.l"})) return 4;
    if (cpu == Cpu::m68000 && word == "ds.b") return 1;
    if (cpu == Cpu::m68000 && is_one_of({"dc", "ds", "dcb", "blk"})) return 2;
    return std::nullopt;
}

/// Returns the debug information of `program` together with that of its further symbol files.
linker::object::DebugInfo merge_debug_info(const LoadedProgram& program, u32 load_address) {
    linker::object::DebugInfo merged = program.debug;
    for (const linker::object::DebugInfo& extra : program.extra_debug) {
        const auto first_file = static_cast<u32>(merged.files.size());
        const bool is_relocatable = std::ranges::any_of(
            extra.symbols, [](const linker::object::Symbol& symbol) { return symbol.section.has_value(); });
        merged.files.append_range(extra.files);
        for (linker::object::Symbol symbol : extra.symbols) {
            symbol.source.file += first_file;
            merged.symbols.push_back(std::move(symbol));
        }
        const auto earlier_call_count = static_cast<u32>(merged.macro_calls.size());
        for (linker::object::ExpandedLine call : extra.macro_calls) {
            call.source.file += first_file;
            call.macro_call = linker::object::offset_macro_call(call.macro_call, earlier_call_count);
            merged.macro_calls.push_back(call);
        }
        for (linker::object::LineSpan span : extra.lines) {
            span.macro_call = linker::object::offset_macro_call(span.macro_call, earlier_call_count);
            span.source.file += first_file;
            span.expansion.file += first_file;
            if (!is_relocatable) span.start -= load_address;  // SourceMap adds it to every line
            merged.lines.push_back(span);
        }
    }
    std::ranges::stable_sort(merged.lines, {}, &linker::object::LineSpan::start);
    return merged;
}

}  // namespace

ProgramSymbols::ProgramSymbols(const LoadedProgram& program, const Machine& machine)
    : ProgramSymbols(program.extra_debug.empty()
                         ? ProgramSymbols(program, program.debug, machine)
                         : ProgramSymbols(program, merge_debug_info(program, machine.get_load_address()), machine)) {}

ProgramSymbols::ProgramSymbols(const LoadedProgram& program, const linker::object::DebugInfo& debug,
                               const Machine& machine)
    : debug::SourceMap(get_model_cpu(program.model), debug, machine.get_load_address(), &machine),
      own_symbol_count_(program.debug.symbols.size()),
      symbols_(debug.symbols) {
    const u32 load_address = machine.get_load_address();
    if (program.unverified_symbol_file) {
        own_lines_.emplace(get_cpu(), program.debug, load_address, &machine);
        if (debug::find_mismatched_line(*own_lines_, machine) != nullptr)
            verification_ = std::make_unique<Verification>(*program.unverified_symbol_file, program.path);
    }
    std::erase_if(symbols_, [](const linker::object::Symbol& symbol) {
        return symbol.kind == linker::object::SymbolKind::undefined;
    });
    for (linker::object::Symbol& symbol : symbols_) {
        if (symbol.section) symbol.value = static_cast<i32>(static_cast<u32>(symbol.value) + load_address);
    }
}

void ProgramSymbols::verify_symbol_file(const Machine& machine) const {
    if (!verification_ || !verification_->has_lookups || verification_->has_matched) return;
    const linker::object::LineSpan* span = debug::find_mismatched_line(*own_lines_, machine);
    verification_->has_matched = span == nullptr;
    if (span == nullptr) return;
    throw Error(diag::stale_symbol_file, Location{verification_->symbol_file.string()},
                fmt::format("the symbol file does not describe '{}': the instruction of {} is not at {}; rebuild both "
                            "together, or pass the file with --sym if the program loads that code later",
                            verification_->image.string(), own_lines_->format_location(span->start),
                            format_address(span->start)));
}

const debug::SourceMap* ProgramSymbols::find_transient_layer(const linker::object::Symbol& label) const {
    const LinearAddress address = to_linear_address(static_cast<u32>(label.value), label.bank);
    const bool is_extra = static_cast<std::size_t>(&label - symbols_.data()) >= own_symbol_count_;
    if (label.kind != linker::object::SymbolKind::label || label.local || (!is_extra && !is_in_overlay(address)))
        return nullptr;
    const debug::SourceMap& layer = find_label_layer(label.name, address);
    const linker::object::LineSpan* span = layer.find_line_span(address);
    return span != nullptr && span->is_code ? &layer : nullptr;
}

const linker::object::Symbol* ProgramSymbols::find_symbol(std::string_view name) const {
    const linker::object::Symbol* case_insensitive_match = nullptr;
    int case_insensitive_match_count = 0;
    for (const linker::object::Symbol& symbol : symbols_) {
        if (!equals_ignoring_case(symbol.name, name)) continue;
        if (verification_) verification_->has_lookups = true;
        if (symbol.name == name) return &symbol;
        case_insensitive_match = &symbol;
        ++case_insensitive_match_count;
    }
    return case_insensitive_match_count == 1 ? case_insensitive_match : nullptr;
}

std::optional<u32> ProgramSymbols::get_element_size(const linker::object::Symbol& label,
                                                    debug::SourceFileCache* files) const {
    const LinearAddress address = to_linear_address(static_cast<u32>(label.value), label.bank);
    const linker::object::LineSpan* span = find_line_span(address);
    if (span == nullptr || span->start != address || span->is_code) return std::nullopt;
    if (span->size == 1) return 1;

    debug::SourceFileCache own_files(*this);
    std::string text = to_lower((files != nullptr ? *files : own_files).get_line_text(span->source));
    text.resize(std::min(text.size(), text.find(';')));
    std::ranges::replace_if(text, [](char c) { return c == ':' || c == '\t'; }, ' ');
    const std::vector<std::string_view> words = split(text, ' ');
    // The search starts after the label, because a line may have several statements and a label may be named "word".
    const auto label_position = std::ranges::find(words, to_lower(label.name));
    for (auto word = label_position != words.end() && label.source == span->source ? label_position + 1 : words.begin();
         word != words.end(); ++word) {
        if (const std::optional<u32> size = get_declared_size(get_cpu(), *word)) {
            return span->size % *size == 0 ? size : std::nullopt;
        }
    }
    return std::nullopt;
}

u32 ProgramSymbols::get_extent(LinearAddress address) const {
    std::optional<LinearAddress> next;
    const auto search_layer = [&](const debug::SourceMap& layer) {
        const auto label = std::ranges::upper_bound(layer.get_labels(), address, {}, &Label::linear_address);
        if (label != layer.get_labels().end() && (!next || label->linear_address < *next)) next = label->linear_address;
    };
    search_layer(*this);
    std::ranges::for_each(get_overlays(), search_layer);
    if (get_line_spans().empty()) return next.value_or(address) - address;
    LinearAddress end = address;
    while (const linker::object::LineSpan* line = find_line_span(end)) {
        end = line->start + line->size;
        if (next && end >= *next) return *next - address;
    }
    return end - address;
}

}  // namespace wick::bench::session
