// Separates overlays: parts of a program that run at the same addresses at different times. Consecutive lines are
// chained into parts, and each part is put in the first layer in which it overlaps no other (interval colouring).
#include "bench/debug/overlays.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "linker/object/free_space.hpp"

namespace wick::bench::debug {
namespace {

using linker::object::LineSpan;
using linker::object::SourceLine;

struct OverlayPart {
    std::vector<LineSpan> lines;

    linker::object::Extent get_extent() const {
        return {lines.front().start, u64{lines.back().start} + lines.back().size};
    }
};

constexpr u64 unrelated_distance = std::numeric_limits<u32>::max();

/// Returns the number of source lines from `line` to the statement of `span`, or to the call of its macro.
u64 get_source_distance(SourceLine line, const LineSpan& span) {
    const auto get_distance = [&](SourceLine other) -> u64 {
        if (other.line == 0 || other.file != line.file) return unrelated_distance;
        return std::max(line.line, other.line) - std::min(line.line, other.line);
    };
    return std::min(get_distance(span.source), get_distance(span.expansion));
}

/// Appends each line to the part that ends at its address and is nearest to it in the same source file.
std::vector<OverlayPart> chain_parts(std::span<const LineSpan> lines) {
    constexpr std::size_t max_candidate_count = 64;
    std::vector<OverlayPart> parts;
    std::multimap<u64, std::size_t> part_indices_by_end;
    for (const LineSpan& span : lines) {
        if (span.size == 0) continue;
        const auto [first, last] = part_indices_by_end.equal_range(span.start);
        auto nearest = last;
        u64 nearest_distance = unrelated_distance;
        std::size_t candidate_count = 0;
        for (auto entry = first; entry != last && candidate_count < max_candidate_count; ++entry, ++candidate_count) {
            const u64 distance = get_source_distance(span.get_outer_line(), parts[entry->second].lines.back());
            if (distance >= nearest_distance) continue;
            nearest = entry;
            nearest_distance = distance;
        }
        const std::size_t index = nearest == last ? parts.size() : nearest->second;
        if (nearest == last) {
            parts.emplace_back();
        } else {
            part_indices_by_end.erase(nearest);
        }
        parts[index].lines.push_back(span);
        part_indices_by_end.emplace(u64{span.start} + span.size, index);
    }
    return parts;
}

/// Returns the layer in which a line starts at the address of `symbol`, nearest to its definition, or else 0.
std::size_t find_symbol_layer(const linker::object::Symbol& symbol, std::span<const linker::object::DebugInfo> layers) {
    const LinearAddress address = to_linear_address(static_cast<u32>(symbol.value), symbol.bank);
    std::size_t nearest_index = 0;
    u64 nearest_distance = unrelated_distance;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const auto span = std::ranges::lower_bound(layers[index].lines, address, {}, &LineSpan::start);
        if (span == layers[index].lines.end() || span->start != address) continue;
        const u64 distance = get_source_distance(symbol.source, *span);
        if (distance >= nearest_distance) continue;
        nearest_index = index;
        nearest_distance = distance;
    }
    return nearest_index;
}

}  // namespace

bool has_overlapping_lines(std::span<const LineSpan> lines) {
    u64 end = 0;
    for (const LineSpan& span : lines) {
        if (span.size == 0) continue;
        if (span.start < end) return true;
        end = u64{span.start} + span.size;
    }
    return false;
}

std::vector<linker::object::DebugInfo> split_into_layers(const linker::object::DebugInfo& debug,
                                                         const std::function<bool(const LineSpan&)>& is_loaded) {
    // Bounds the time for a source that repeats ORG thousands of times. Further parts get no source lines.
    constexpr std::size_t max_layer_count = 256;
    std::vector<OverlayPart> parts = chain_parts(debug.lines);
    std::ranges::stable_partition(parts, [&](const OverlayPart& part) {
        return 2 * std::ranges::count_if(part.lines, is_loaded) >
               std::ranges::count(part.lines, true, &LineSpan::is_code);
    });

    std::vector<linker::object::DebugInfo> layers;
    std::vector<linker::object::FreeSpace> free_spaces;
    for (const OverlayPart& part : parts) {
        const std::size_t index =
            std::ranges::find_if(free_spaces, [&](const auto& space) { return space.is_free(part.get_extent()); }) -
            free_spaces.begin();
        if (index == max_layer_count) continue;
        if (index == layers.size()) {
            layers.push_back({.files = debug.files});
            free_spaces.emplace_back();
        }
        free_spaces[index].reserve_extent(part.get_extent());
        layers[index].lines.append_range(part.lines);
    }
    for (linker::object::DebugInfo& layer : layers) std::ranges::stable_sort(layer.lines, {}, &LineSpan::start);
    for (const linker::object::Symbol& symbol : debug.symbols)
        layers[find_symbol_layer(symbol, layers)].symbols.push_back(symbol);
    return layers;
}

}  // namespace wick::bench::debug
