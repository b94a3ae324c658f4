// Merges the objects' symbols and line tables into the program's DebugInfo, at their final addresses.

#include <algorithm>
#include <utility>

#include "linker/context.hpp"
#include "linker/object/free_space.hpp"
#include "linker/object/line_checksum.hpp"

namespace wick::linker {
namespace {

/// Assigns one index to each source file, however many objects include it.
class FileTable {
public:
    explicit FileTable(std::vector<std::string>& files) : files_(files) {}

    /// Adds the files of `object`, and makes `operator()` convert that object's file indices.
    void add_object_files(const object::Object& object) {
        indices_.clear();
        for (const std::string& file : object.files) {
            const auto [found, added] = file_indices_.try_emplace(file, static_cast<u32>(files_.size()));
            if (added) files_.push_back(file);
            indices_.push_back(found->second);
        }
    }

    object::SourceLine operator()(object::SourceLine line) const {
        return line.line != 0 && line.file < indices_.size() ? object::SourceLine{indices_[line.file], line.line}
                                                             : object::SourceLine{};
    }

private:
    std::vector<std::string>& files_;
    std::unordered_map<std::string_view, u32> file_indices_;
    std::vector<u32> indices_;
};

void collect_symbols(LinkContext& context, const object::Object& object, const FileTable& file_table) {
    for (std::size_t i = 0; i < object.symbols.size(); ++i) {
        const object::ObjectSymbol& symbol = object.symbols[i];
        const SymbolValue& value = context.symbol_values[context.get_object_index(object)][i];
        if (symbol.kind == object::SymbolKind::undefined || (value.input != nullptr && !value.input->is_live)) continue;
        if (symbol.weak && symbol.global && context.globals.at(symbol.name).symbol != &symbol) continue;
        const bool is_relocatable = context.program.relocatable && value.input != nullptr;
        context.program.debug.symbols.push_back(
            {symbol.name, symbol.kind, static_cast<i32>(value.get_address()), value.bank,
             is_relocatable ? std::optional(value.input->section->kind) : std::nullopt, symbol.global, symbol.local,
             file_table(symbol.source)});
    }
}

object::Extent get_span_extent(const object::LineSpan& span) { return {span.start, u64{span.start} + span.size}; }

/// Merges `displaced`, the lines of sections that are copied before they run, into `lines`. They replace data lines,
/// which only reserve the destination. Code lines may overlap, as overlays do.
void add_displaced_lines(std::vector<object::LineSpan>& lines, std::vector<object::LineSpan> displaced) {
    object::FreeSpace uncovered;
    for (const object::LineSpan& span : displaced) uncovered.reserve_extent(get_span_extent(span));
    for (const object::LineSpan& span : std::exchange(lines, std::move(displaced))) {
        if (span.is_code) {
            lines.push_back(span);
            continue;
        }
        uncovered.visit_gaps(get_span_extent(span), [&](object::Extent part) {
            object::LineSpan& line = lines.emplace_back(span);
            line.start = static_cast<u32>(part.start);
            line.size = static_cast<u32>(part.size());
            return false;
        });
    }
}

}  // namespace

void collect_debug_info(LinkContext& context) {
    object::DebugInfo& debug = context.program.debug;
    FileTable file_table(debug.files);
    std::vector<object::LineSpan> displaced;
    for (const object::Object& object : context.objects) {
        file_table.add_object_files(object);
        collect_symbols(context, object, file_table);
        const auto convert_call = [base = static_cast<u32>(debug.macro_calls.size())](u32 call) {
            return object::offset_macro_call(call, base);
        };
        for (const object::ExpandedLine& call : object.macro_calls)
            debug.macro_calls.push_back({file_table(call.source), convert_call(call.macro_call), call.repetition});
        for (u32 index = 0; index < object.sections.size(); ++index) {
            const InputSection& input = context.get_input_section(object, index);
            if (!input.is_live) continue;
            const std::optional<LinearAddress> run_address = input.section->run_address;
            for (const object::LineSpan& span : input.section->lines) {
                const LinearAddress start = run_address
                                                ? *run_address + span.start
                                                : to_linear_address(input.address + span.start, input.get_bank());
                object::LineSpan line{start, span.size, file_table(span.source), file_table(span.expansion),
                                      span.is_code};
                line.macro_call = convert_call(span.macro_call);
                line.repetition = span.repetition;
                if (span.is_code && span.size != 0 && get_span_extent(span).end <= input.relocated_bytes.size()) {
                    line.first_byte = input.relocated_bytes[span.start];
                    line.checksum =
                        object::compute_line_checksum(ByteView(input.relocated_bytes).subspan(span.start, span.size));
                }
                (run_address ? displaced : debug.lines).push_back(line);
            }
        }
    }
    if (!displaced.empty()) add_displaced_lines(debug.lines, std::move(displaced));
    if (!std::ranges::is_sorted(debug.lines, {}, &object::LineSpan::start)) {
        std::ranges::stable_sort(debug.lines, {}, &object::LineSpan::start);
    }
}

}  // namespace wick::linker
