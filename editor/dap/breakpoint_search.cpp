#include "editor/dap/breakpoint_search.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"

namespace wick::editor::dap {
namespace {

/// Returns a number of cycles in which the beam does not pass `target`, however an ST's modes shorten its lines.
Cycles estimate_beam_distance(const bench::Machine& machine, bench::BeamPosition target) {
    const bench::BeamPosition beam = machine.get_beam_position();
    if (beam.line == target.line && beam.cycle < target.cycle) return target.cycle - beam.cycle;
    const Cycles line_count = machine.get_cycles_per_frame() / machine.get_cycles_per_line();
    const Cycles whole_line_count = target.line - beam.line - 1 + (target.line <= beam.line ? line_count : 0);
    return std::max<Cycles>(beam.line_length - beam.cycle, 1) +
           std::clamp<Cycles>(whole_line_count, 0, line_count) * beam.later_line_length / 3;
}

/// Adds a hit at the first position at or after each passage of the beam, from after `start` up to `end`.
void add_beam_hits(history::Timeline& timeline, Cycles start, Cycles end, Breakpoint& breakpoint,
                   std::vector<Hit>& hits) {
    const auto to_pair = [](bench::BeamPosition beam) { return std::pair(beam.line, beam.cycle); };
    const bench::Machine& machine = timeline.get_machine();
    const bench::BeamPosition target = *breakpoint.resolved->beam;
    for (Cycles clock = timeline.seek(start); clock < end;) {
        const auto before = to_pair(machine.get_beam_position());
        clock = timeline.seek(std::min(end, clock + estimate_beam_distance(machine, target)));
        const auto after = to_pair(machine.get_beam_position());
        const bool was_ahead = before < to_pair(target), is_reached = to_pair(target) <= after;
        const bool is_in_frame = target.line < machine.get_beam_position().line_count;
        if (is_in_frame && (after < before ? was_ahead || is_reached : was_ahead && is_reached))
            hits.push_back({clock, clock, &breakpoint});
    }
}

/// Extends `merged` by `access`, if that is adjacent and the result is at most as wide as a register of `cpu`.
void merge_access(Hit::DataAccess& merged, const bench::MemoryAccess& access, Cpu cpu) {
    const bool is_before = access.address + access.size == merged.address;
    if (merged.master != access.master || merged.size + access.size > (cpu == Cpu::z80 ? 2U : 4U)) return;
    if (!is_before && access.address != merged.address + merged.size) return;
    const bool is_high_part = is_before != (cpu == Cpu::z80);
    merged.value = is_high_part ? u32{access.value} << 8 * merged.size | merged.value
                                : merged.value << 8 * access.size | access.value;
    merged.address = std::min(merged.address, access.address);
    merged.size += access.size;
}

}  // namespace

BreakpointSearch::BreakpointSearch(std::span<Breakpoint> breakpoints, const history::AccessSummary& accesses,
                                   bool includes_log_points) {
    for (Breakpoint& breakpoint : breakpoints) {
        if (!breakpoint.resolved || (!includes_log_points && !breakpoint.resolved->log_parts.empty())) continue;
        if (breakpoint.resolved->beam) beam_breakpoints_.push_back(&breakpoint);
        for (const Trigger& trigger : breakpoint.resolved->triggers) {
            if (!accesses.has_access(trigger.type, trigger.range)) continue;
            const Hit hit{.breakpoint = &breakpoint, .trigger = &trigger, .pc = trigger.range.start};
            (hit.is_data_access() ? data_hits_ : code_hits_).push_back(hit);
        }
    }
    std::ranges::stable_sort(code_hits_, {}, &Hit::pc);
}

void BreakpointSearch::add_step_hits(const history::ReplayedStep& step, const bench::Machine& machine,
                                     std::vector<Hit>& hits) const {
    const LinearAddress pc = step.step.pc;
    if (!code_hits_.empty() && pc >= code_hits_.front().pc && pc <= code_hits_.back().pc &&
        step.step.is_instruction()) {
        for (const Hit& hit : std::ranges::equal_range(code_hits_, pc, {}, &Hit::pc)) {
            // The iterations of an instruction such as LDIR are one arrival.
            if (step.control.previous_pc == pc &&
                bench::debug::decode_instruction(machine, get_model_cpu(machine.get_model()), pc).repeats)
                break;
            hits.push_back({step.clock, step.clock, hit.breakpoint, hit.trigger, pc});
        }
    }
    if (step.accesses.empty()) return;
    const Breakpoint* last_breakpoint = nullptr;
    for (const Hit& hit : data_hits_) {
        if (hit.breakpoint == last_breakpoint) continue;
        for (const bench::MemoryAccess& access : step.accesses) {
            if (!hit.trigger->range.overlaps({access.address, access.size}) ||
                static_cast<history::AccessType>(access.kind) != hit.trigger->type)
                continue;
            if (hit.breakpoint == last_breakpoint) {
                merge_access(hits.back().access, access, get_model_cpu(machine.get_model()));
                continue;
            }
            const Hit::DataAccess first{access.address, access.size, access.value, access.kind, access.master};
            hits.push_back({step.clock + step.step.cycles, step.clock, hit.breakpoint, hit.trigger, pc, first});
            last_breakpoint = hit.breakpoint;
        }
    }
}

std::vector<Hit> BreakpointSearch::find_hits(history::Timeline& timeline, Cycles start, Cycles end) const {
    std::vector<Hit> hits;
    if (!code_hits_.empty() || !data_hits_.empty()) {
        timeline.replay_steps(
            start, end, [&](const history::ReplayedStep& step) { add_step_hits(step, timeline.get_machine(), hits); },
            /*needs_accesses=*/!data_hits_.empty());
    }
    for (Breakpoint* breakpoint : beam_breakpoints_) add_beam_hits(timeline, start, end, *breakpoint, hits);
    if (!beam_breakpoints_.empty())
        std::ranges::stable_sort(hits, {}, [](const Hit& hit) { return std::pair(hit.clock, hit.step_clock); });
    return hits;
}

}  // namespace wick::editor::dap
