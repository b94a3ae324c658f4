#include "editor/dap/line_table.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "bench/debug/instruction.hpp"

namespace wick::editor::dap {
namespace {

Path make_canonical_path(const Path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool is_same_expanded_line(const linker::object::LineSpan& first, const linker::object::LineSpan& second) {
    return first.get_expanded_line() == second.get_expanded_line() && first.expansion == second.expansion;
}

/// Returns the number of `calls` that are not among `other_calls`. Both lists end with their outermost call.
std::size_t count_inner_calls(std::span<const LineTable::MacroCall> calls,
                              std::span<const LineTable::MacroCall> other_calls) {
    const auto outermost_first = calls | std::views::reverse;
    return outermost_first.end() - std::ranges::mismatch(outermost_first, other_calls | std::views::reverse).in1;
}

}  // namespace

LineTable::LineTable(const bench::session::Session& session)
    : machine_(session.get_machine()), map_(session.get_symbols()), rom_(machine_.get_rom_range()) {
    for (const std::string& file : map_.get_files()) canonical_paths_.push_back(make_canonical_path(file));
}

const LineTable::FileLines& LineTable::list_file_lines(const Path& path) const {
    const auto [entry, is_new] = cached_file_lines_.try_emplace(path);
    if (is_new) entry->second = collect_file_lines(path);
    return entry->second;
}

LineTable::FileLines LineTable::collect_file_lines(const Path& path) const {
    // The spelling of a path may differ in more than its links, as it does in letter case on Windows.
    const Path canonical_path = make_canonical_path(path);
    std::vector<bool> is_same_file;
    for (const Path& file : canonical_paths_) {
        std::error_code ignored;
        is_same_file.push_back(file == canonical_path || fs::equivalent(file, canonical_path, ignored));
    }

    FileLines lines;
    const auto add_layer = [&](const bench::debug::SourceMap& layer) {
        const auto add_line = [&](linker::object::SourceLine line, LinearAddress address, std::size_t call_level) {
            if (line.line != 0 && line.file < is_same_file.size() && is_same_file[line.file])
                lines[line.line].push_back({address, &layer, call_level});
        };
        LineSpan previous;
        for (const LineSpan& span : layer.get_line_spans()) {
            if (!span.is_code) {
                if (previous.start + previous.size == span.start) previous.size += span.size;
                continue;
            }
            const bool is_adjacent = previous.start + previous.size == span.start;
            if (!is_adjacent || !is_same_expanded_line(previous, span)) add_line(span.source, span.start, 0);
            const std::vector<MacroCall> calls = list_span_calls(&span);
            const std::size_t new_count = count_inner_calls(calls, list_span_calls(is_adjacent ? &previous : nullptr));
            for (std::size_t level = new_count; level != 0; --level) add_line(calls[level - 1].line, span.start, level);
            previous = span;
        }
    };
    add_layer(map_);
    for (const bench::debug::SourceMap& layer : map_.get_overlays()) add_layer(layer);
    return lines;
}

const LineTable::LineSpan* LineTable::find_resident_span(LinearAddress address) const {
    const bench::debug::SourceMap* layer = map_.find_resident_layer(machine_, address);
    return layer ? layer->find_line_span(address) : nullptr;
}

const LineTable::LineSpan* LineTable::find_span(LinearAddress address) const {
    return map_.is_in_overlay(address) ? find_resident_span(address) : map_.find_line_span(address);
}

std::vector<LineTable::MacroCall> LineTable::list_span_calls(const LineSpan* span) const {
    if (span == nullptr || !span->is_in_macro()) return {};
    if (span->macro_call == 0) return {{0, span->expansion}};
    std::vector<MacroCall> calls;
    for (u32 number = span->macro_call; number != 0;) {
        const linker::object::ExpandedLine& call = map_.get_macro_calls()[number - 1];
        calls.push_back({std::exchange(number, call.macro_call), call.source});
    }
    return calls;
}

bool LineTable::starts_statement(LinearAddress pc, std::optional<LinearAddress> previous_pc) const {
    const LineSpan* span = find_span(pc);
    if (span == nullptr) return !rom_.contains(pc) || map_.get_line_spans().empty();
    const LineSpan* previous = previous_pc ? find_span(*previous_pc) : nullptr;
    if (!span->is_code || !previous || !is_same_expanded_line(*previous, *span)) return true;
    // A line that jumps to itself unconditionally never ends.
    return pc <= *previous_pc &&
           bench::debug::decode_instruction(machine_, map_.get_cpu(), *previous_pc).is_unconditional_branch();
}

std::size_t LineTable::count_entered_calls(LinearAddress pc, std::optional<LinearAddress> previous_pc) const {
    const std::vector<MacroCall> calls = list_macro_calls(pc);
    const std::size_t count = count_inner_calls(calls, list_macro_calls(pc - 1));
    return previous_pc ? std::min(count, count_inner_calls(calls, list_macro_calls(*previous_pc))) : count;
}

}  // namespace wick::editor::dap
