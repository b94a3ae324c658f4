#include "bench/profiler/routine_map.hpp"

#include <algorithm>
#include <set>

#include "bench/debug/instruction.hpp"

namespace wick::bench::profiler {

// A label is internal to a routine if it is never called, and no called label lies between it and its branches.
RoutineMap::RoutineMap(const debug::SourceMap& map, const Machine& machine, LinearAddress entry) : map_(&map) {
    struct BranchSources {
        LinearAddress lowest;
        LinearAddress highest;
        bool has_loop_branch = false;  ///< by a conditional or backward branch; a forward jump may be a tail call
    };
    std::set<LinearAddress> called;
    std::map<LinearAddress, BranchSources> targets;
    for (const linker::object::LineSpan& span : map.get_line_spans()) {
        if (!span.is_code) continue;
        const assembler::isa::Instruction instruction = debug::decode_instruction(machine, map.get_cpu(), span.start);
        if (!instruction.target) continue;
        const bool in_same_bank = (*instruction.target ^ span.start) % 0x10000 < 0x4000;
        const LinearAddress target =
            *instruction.target + (in_same_bank ? span.start - map.to_cpu_address(span.start) : 0);
        if (instruction.is_call()) {
            called.insert(target);
            continue;
        }
        BranchSources& sources = targets.try_emplace(target, BranchSources{target, target}).first->second;
        sources.lowest = std::min(sources.lowest, span.start);
        sources.highest = std::max(sources.highest, span.start);
        sources.has_loop_branch |= instruction.is_conditional || target <= span.start;
    }

    // The loop that follows the start-up code is the main loop, and is reported as a separate routine.
    const debug::SourceMap::Label* entry_label = map.find_preceding_label(entry);
    for (const auto& [linear_address, sources] : targets) {
        const debug::SourceMap::Label* label = map.find_preceding_label(linear_address);
        if (!label || label->linear_address != linear_address || label == entry_label ||
            called.contains(linear_address))
            continue;
        const bool is_within_routine = called.upper_bound(sources.lowest) == called.upper_bound(sources.highest);
        const linker::object::LineSpan* before = map.find_line_span(linear_address - 1);
        const debug::SourceMap::Label* outer =
            before && before->is_code ? find_routine_label(linear_address - 1) : nullptr;
        if (sources.has_loop_branch && is_within_routine && outer && outer != entry_label)
            outer_labels_[linear_address] = outer;
    }
}

const debug::SourceMap::Label* RoutineMap::find_routine_label(LinearAddress linear_address) const {
    const debug::SourceMap::Label* label = map_->find_preceding_label(linear_address);
    const auto outer = label ? outer_labels_.find(label->linear_address) : outer_labels_.end();
    return outer == outer_labels_.end() ? label : outer->second;
}

}  // namespace wick::bench::profiler
