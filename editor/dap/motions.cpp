// Searches for the end of a motion. Each slice searches one window of the timeline next to the present position; the
// windows grow, so that a short step replays little. A run skips each interval whose summary rules out every
// breakpoint.
#include <algorithm>
#include <ranges>

#include "editor/dap/debugger.hpp"

namespace wick::editor::dap {

std::optional<Stop> Debugger::run_slice() {
    if (std::optional<Stop> stop = take_immediate_step()) return stop;
    if (motion_ == Motion::step_back) return step_back_slice();
    if (motion_ == Motion::run_back) return run_back_slice();
    return run_forward_slice();
}

/// Takes the steps that need no search: between a macro call and its first line, and back over a step over.
std::optional<Stop> Debugger::take_immediate_step() {
    if (position_ != origin_) return std::nullopt;
    if (motion_ == Motion::step_in && !is_by_instruction_ && position_.call_level != 0)
        return finish_motion(position_.clock, {"step"}, position_.call_level - 1);
    if (motion_ != Motion::step_back) return std::nullopt;
    if (!steps_over_.empty() && steps_over_.back().end == position_ &&
        steps_over_.back().is_by_instruction == is_by_instruction_) {
        const Position origin = steps_over_.back().origin;
        steps_over_.pop_back();
        return finish_motion(origin.clock, {"step"}, origin.call_level);
    }
    restore_position();
    if (!is_by_instruction_ && position_.call_level < count_entered_calls())
        return finish_motion(position_.clock, {"step"}, position_.call_level + 1);
    return std::nullopt;
}

Cycles Debugger::take_window_size() {
    constexpr Cycles max_window_size = 1 << 21;
    return std::exchange(window_size_, std::min(window_size_ * 8, max_window_size));
}

std::optional<Stop> Debugger::run_forward_slice() {
    const Cycles start = position_.clock;
    timeline_.record_until(start + 1);
    if (is_at_end()) return prepare_findings(start) ? std::optional(make_end_stop()) : std::nullopt;

    const history::Timeline::Interval interval = timeline_.get_interval(start);
    if (!prepare_findings(interval.end)) return std::nullopt;
    const BreakpointSearch search(options.is_debugging ? std::span(breakpoints_) : std::span<Breakpoint>(),
                                  interval.accesses, /*includes_log_points=*/true);
    Cycles end = interval.end;
    if (step_filter_ || search.may_have_hits()) end = std::min(end, start + take_window_size());

    std::optional<Cycles> step_end;
    if (step_filter_) {
        timeline_.replay_steps(start, end, [&](const history::ReplayedStep& step) {
            if (!step_end) step_end = step_filter_->find_stop_clock(step);
        });
    }
    // The instruction at which a step ends counts as reached.
    const Cycles search_end = step_end ? *step_end + 1 : end;
    const auto findings = list_findings(start == reported_finding_clock_ ? start + 1 : start, search_end);
    const Cycles last_clock = findings.empty() ? step_end.value_or(interval.end) : findings.front().clock;

    std::vector<Hit> stopping_hits;
    for (const Hit& hit : search.find_hits(timeline_, start, search_end)) {
        if (hit.clock > (stopping_hits.empty() ? last_clock : stopping_hits.front().clock)) break;
        if (hit.clock == origin_.clock && has_stopped_) continue;
        if (is_satisfied(hit) && count_hit(hit)) stopping_hits.push_back(hit);
    }
    const bool is_hit_first = !stopping_hits.empty() && stopping_hits.front().clock < last_clock;
    if (!findings.empty() && !is_hit_first) return make_finding_stop(findings.front());
    if (is_hit_first || std::ranges::any_of(stopping_hits, &Hit::is_data_access) ||
        (!stopping_hits.empty() && !step_end))
        return make_hit_stop(stopping_hits, stopping_hits.front().clock);
    if (step_end) return finish_motion(*step_end, {"step"}, is_by_instruction_ ? 0 : outermost_call_level);

    position_ = {end == interval.end ? end : timeline_.seek(end)};
    return std::nullopt;
}

std::optional<Stop> Debugger::step_back_slice() {
    const Cycles end = position_.clock;
    if (end == timeline_.get_start_clock())
        return finish_motion(end, {"step", "the run starts here"}, origin_.call_level);

    // One step may be longer than the window, while the blitter has the bus.
    Cycles start = end;
    for (Cycles size = take_window_size(); start == end; size *= 2) start = timeline_.seek(end - size);
    std::optional<Cycles> step_end;
    timeline_.replay_steps(start, end, [&](const history::ReplayedStep& step) {
        if (const std::optional<Cycles> clock = step_filter_->find_stop_clock(step)) step_end = clock;
    });
    if (step_end) return finish_motion(*step_end, {"step"});
    position_ = {start};
    return std::nullopt;
}

/// Returns a stop at the last of `hits` that stops the program. Conditions need the machine's state, which is fast to
/// reach only forwards, so they are evaluated in blocks of growing size.
std::optional<Stop> Debugger::find_last_stop(std::span<const Hit> hits) {
    std::vector<Hit> stopping_hits;
    for (std::size_t block_size = 4; !hits.empty(); block_size *= 8) {
        const std::span<const Hit> block = hits.last(std::min(block_size, hits.size()));
        hits = hits.first(hits.size() - block.size());
        std::vector<Hit> satisfied_hits;
        std::ranges::copy_if(block, std::back_inserter(satisfied_hits),
                             [&](const Hit& hit) { return is_satisfied(hit); });
        for (const Hit& hit : satisfied_hits | std::views::reverse) {
            if (!stopping_hits.empty() && hit.step_clock < stopping_hits.front().step_clock) break;
            if (count_hit(hit)) stopping_hits.push_back(hit);
        }
        if (!stopping_hits.empty()) return make_hit_stop(stopping_hits, stopping_hits.front().step_clock);
    }
    return std::nullopt;
}

std::optional<Stop> Debugger::run_back_slice() {
    constexpr Cycles max_slice_cycles = 1 << 24;
    const Cycles end = position_.clock;
    if (end == timeline_.get_start_clock())
        return finish_motion(end, {"entry", "the run starts here"}, outermost_call_level);
    if (!prepare_findings(end)) return std::nullopt;

    const history::Timeline::Interval interval = timeline_.get_interval(end - 1);
    const BreakpointSearch search(breakpoints_, interval.accesses, /*includes_log_points=*/false);
    Cycles start = interval.start;
    if (search.may_have_hits() && end - start > max_slice_cycles) {
        if (const Cycles later_start = timeline_.seek(end - max_slice_cycles); later_start < end) start = later_start;
    }
    const auto findings = list_findings(start, end);
    std::vector<Hit> hits = search.find_hits(timeline_, start, end);
    std::erase_if(hits, [&](const Hit& hit) {
        return hit.step_clock >= origin_.clock || (!findings.empty() && hit.step_clock <= findings.back().clock);
    });
    if (std::optional<Stop> stop = find_last_stop(hits)) return stop;
    if (!findings.empty()) return make_finding_stop(findings.back());
    position_ = {start};
    return std::nullopt;
}

}  // namespace wick::editor::dap
