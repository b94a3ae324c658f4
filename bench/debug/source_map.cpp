#include "bench/debug/source_map.hpp"

#include <algorithm>

#include "assembler/parser/source.hpp"
#include "bench/debug/overlays.hpp"
#include "linker/object/line_checksum.hpp"
#include "support/files.hpp"

namespace wick::bench::debug {

SourceMap::SourceMap(Cpu cpu, const linker::object::DebugInfo& debug, u32 load_address, const DebugInterface* machine)
    : cpu_(cpu), load_address_(load_address), files_(debug.files), macro_calls_(debug.macro_calls) {
    if (!has_overlapping_lines(debug.lines)) {
        add_lines_and_labels(debug);
        return;
    }
    const std::vector<linker::object::DebugInfo> layers = split_into_layers(debug, [&](linker::object::LineSpan span) {
        span.start += load_address;
        return machine != nullptr && matches_checksum(*machine, span);
    });
    add_lines_and_labels(layers.front());
    for (const linker::object::DebugInfo& layer : std::span(layers).subspan(1))
        overlays_.emplace_back(cpu, layer, load_address).is_overlay_ = true;
}

void SourceMap::add_lines_and_labels(const linker::object::DebugInfo& debug) {
    for (linker::object::LineSpan span : debug.lines) {
        span.start += load_address_;
        if (span.size != 0) lines_.push_back(span);
    }
    for (const linker::object::Symbol& symbol : debug.symbols) {
        if (symbol.kind != linker::object::SymbolKind::label || symbol.local) continue;
        const u32 address = static_cast<u32>(symbol.value) + (symbol.section ? load_address_ : 0);
        labels_.push_back({to_linear_address(address, symbol.bank), symbol.name, symbol.source});
    }
    // If several labels have one address, the last in the source names the code there; the others mark the end of the
    // preceding code.
    std::ranges::stable_sort(labels_, {},
                             [](const Label& label) { return u64{label.linear_address} << 32 | label.source.line; });
}

const linker::object::LineSpan* SourceMap::find_line_span(LinearAddress linear_address) const {
    const auto after = std::ranges::upper_bound(lines_, linear_address, {}, &linker::object::LineSpan::start);
    if (after == lines_.begin()) return nullptr;
    const linker::object::LineSpan& span = *std::prev(after);
    return linear_address - span.start < span.size ? &span : nullptr;
}

const SourceMap::Label* SourceMap::find_preceding_label(LinearAddress linear_address) const {
    // An image without line information does not show where its last label ends, so the offset from a label is limited.
    const u32 max_label_offset = cpu_ == Cpu::z80 ? 0x2000 : 0x10000;

    const auto after = std::ranges::upper_bound(labels_, linear_address, {}, &Label::linear_address);
    if (after == labels_.begin()) return nullptr;
    const Label& label = *std::prev(after);
    const bool is_in_range = find_line_span(label.linear_address)
                                 ? find_line_span(linear_address) != nullptr
                                 : linear_address - label.linear_address < max_label_offset;
    return is_in_range ? &label : nullptr;
}

bool SourceMap::is_in_overlay(LinearAddress linear_address) const {
    return std::ranges::any_of(overlays_,
                               [&](const SourceMap& layer) { return layer.find_line_span(linear_address) != nullptr; });
}

bool SourceMap::matches_checksum(const DebugInterface& machine, const linker::object::LineSpan& span) const {
    std::array<u8, 32> bytes{};
    if (span.checksum == 0 || span.size > bytes.size()) return span.is_code && span.checksum != 0;
    for (u32 offset = 0; offset < span.size; ++offset) bytes[offset] = machine.peek_byte(span.start + offset);
    const u16 actual = linker::object::compute_line_checksum(ByteView(bytes).first(span.size));
    // An instruction has up to two relocated longs.
    const u16 relocated_once = linker::object::relocate_line_checksum(span.checksum, load_address_);
    return actual == span.checksum || actual == relocated_once ||
           actual == linker::object::relocate_line_checksum(relocated_once, load_address_);
}

/// Compares the first bytes of three adjacent code lines, from `span` on, with memory. Returns nullopt if most differ;
/// a program may patch operands and single opcodes. Otherwise returns a score that is higher for a closer match.
std::optional<int> SourceMap::rate_residency(const DebugInterface& machine,
                                             const linker::object::LineSpan& span) const {
    constexpr std::ptrdiff_t compared_line_count = 3, rated_line_count = 16;
    const auto is_continued = [&](const linker::object::LineSpan* line) {
        return line + 1 != lines_.data() + lines_.size() && line[0].is_code && line[1].is_code &&
               line[0].start + line[0].size == line[1].start;
    };
    const std::ptrdiff_t max_line_count = overlays_.empty() && !is_overlay_ ? compared_line_count : rated_line_count;
    const linker::object::LineSpan *first = &span, *last = &span;
    while (last - first + 1 < max_line_count && is_continued(last)) ++last;
    while (last - first + 1 < compared_line_count && first != lines_.data() && is_continued(first - 1)) --first;

    int opcode_balance = 0, score = 0;
    for (const linker::object::LineSpan* line = first; line <= last; ++line) {
        if (line->checksum == 0) continue;
        if (line - first < compared_line_count)
            opcode_balance += machine.peek_byte(line->start) == line->first_byte ? 1 : -1;
        if (max_line_count == rated_line_count && !matches_checksum(machine, *line)) --score;
    }
    return opcode_balance < 0 ? std::nullopt : std::optional(score);
}

const SourceMap* SourceMap::find_resident_layer(const DebugInterface& machine, LinearAddress linear_address) const {
    const SourceMap* best_layer = nullptr;
    std::optional<int> best_score;
    for (std::size_t index = 0; index <= overlays_.size(); ++index) {
        const SourceMap& layer = index == 0 ? *this : overlays_[index - 1];
        const linker::object::LineSpan* span = layer.find_line_span(linear_address);
        if (span == nullptr || !span->is_code) {
            if (index == 0) best_layer = this;
        } else if (const std::optional<int> score = layer.rate_residency(machine, *span); score > best_score) {
            best_layer = &layer;
            best_score = score;
        }
    }
    return best_layer;
}

const SourceMap& SourceMap::find_label_layer(std::string_view name, LinearAddress linear_address) const {
    for (const SourceMap& layer : overlays_) {
        if (std::ranges::contains(std::ranges::equal_range(layer.labels_, linear_address, {}, &Label::linear_address),
                                  name, &Label::name))
            return layer;
    }
    return *this;
}

std::string SourceMap::format_address(LinearAddress linear_address) const {
    if (cpu_ == Cpu::m68000) return fmt::format("${:06X}", linear_address);
    if (linear_address == to_cpu_address(linear_address)) return fmt::format("${:04X}", linear_address);
    return fmt::format("${:04X} in bank {}", to_cpu_address(linear_address), linear_address >> 16);
}

std::string SourceMap::format_symbolic_address(LinearAddress linear_address) const {
    const Label* label = find_preceding_label(linear_address);
    if (!label) return format_address(linear_address);
    return linear_address == label->linear_address
               ? label->name
               : fmt::format("{}+{}", label->name, linear_address - label->linear_address);
}

std::string SourceMap::format_address_with_symbol(LinearAddress linear_address) const {
    return find_preceding_label(linear_address)
               ? fmt::format("{} ({})", format_address(linear_address), format_symbolic_address(linear_address))
               : format_address(linear_address);
}

Location SourceMap::get_location(linker::object::SourceLine line) const {
    if (line.line == 0 || line.file >= files_.size()) return {};
    return {files_[line.file], line.line};
}

Location SourceMap::get_location(LinearAddress linear_address) const {
    const linker::object::LineSpan* span = find_line_span(linear_address);
    return span ? get_location(span->source) : Location{};
}

std::string SourceMap::format_location(LinearAddress linear_address) const {
    const Location source_location = get_location(linear_address);
    return source_location.line == 0 ? format_symbolic_address(linear_address)
                                     : fmt::format("{}:{}", source_location.file, source_location.line);
}

Diagnostic SourceMap::make_diagnostic(LinearAddress linear_address, std::string message, Severity severity) const {
    const linker::object::LineSpan* span = find_line_span(linear_address);
    if (!span)
        return {.severity = severity,
                .message = fmt::format("at {}: {}", format_address_with_symbol(linear_address), message)};

    SourceFileCache text(*this);
    const auto make_line_diagnostic = [&](linker::object::SourceLine line, Severity line_severity,
                                          std::string line_message) {
        Diagnostic diagnostic{line_severity, get_location(line), std::move(line_message),
                              std::string(text.get_line_text(line))};
        diagnostic.location.column = static_cast<u32>(diagnostic.source_line.find_first_not_of(" \t") + 1);
        return diagnostic;
    };
    Diagnostic diagnostic = make_line_diagnostic(span->source, severity, std::move(message));
    if (span->is_in_macro()) {
        diagnostic.notes.push_back(make_line_diagnostic(span->expansion, Severity::note, "in the macro called here"));
        diagnostic.notes.back().is_macro_call = true;
    }
    return diagnostic;
}

const std::vector<std::string>& SourceFileCache::get_file_lines(u32 index) {
    const auto [entry, is_new] = files_.try_emplace(index);
    std::vector<std::string>& lines = entry->second;
    std::error_code ignored;
    if (!is_new || index >= map_->get_files().size() || !fs::is_regular_file(map_->get_files()[index], ignored)) {
        return lines;
    }
    try {
        assembler::parser::Source source(map_->get_files()[index], read_file(map_->get_files()[index]), false);
        source.split_at_line_ends();
        for (const assembler::parser::Line& line : source.lines) lines.emplace_back(source.get_segment_text(line));
    } catch (const Error&) {
        return lines;  // The file has become unreadable or invalid since it was assembled.
    }
    return lines;
}

std::string_view SourceFileCache::get_line_text(linker::object::SourceLine line) {
    const std::vector<std::string>& lines = get_file_lines(line.file);
    return line.line - 1 < lines.size() ? lines[line.line - 1] : std::string_view{};
}

}  // namespace wick::bench::debug
