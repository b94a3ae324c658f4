#include "editor/dap/step_filter.hpp"

#include <algorithm>
#include <utility>

namespace wick::editor::dap {

StepFilter::StepFilter(const LineTable& lines, const history::Timeline& timeline, const Options& options)
    : lines_(lines),
      options_(options),
      follows_calls_(options.motion == Motion::step_in || options.motion == Motion::step_back),
      max_depth_(std::ssize(timeline.get_control_state().stack.calls)) {
    const LinearAddress pc = timeline.get_machine().translate_address(timeline.get_machine().get_pc());
    const bool is_stepping_out = options.motion == Motion::step_out;
    // A step over a macro call and a step out of a macro both skip the rest of the expansion.
    if (!follows_calls_ && !options.is_by_instruction) {
        const std::vector<LineTable::MacroCall> calls = lines.list_macro_calls(pc);
        const std::size_t level = options.origin.call_level + (is_stepping_out ? 1 : 0);
        if (level != 0 && level <= calls.size()) skipped_macro_call_ = calls[level - 1];
    }
    if (is_stepping_out && !skipped_macro_call_) {
        --max_depth_;
    } else {
        previous_pc_ = pc;
    }
}

std::optional<Cycles> StepFilter::find_stop_clock(const history::ReplayedStep& step) {
    const LinearAddress pc = step.step.pc;
    std::optional<LinearAddress> previous_pc = step.control.previous_pc;
    if (!follows_calls_) {
        const std::ptrdiff_t depth = std::ssize(step.control.stack.calls);
        if (depth > max_depth_) return std::nullopt;
        if (std::exchange(max_depth_, depth) != depth) skipped_macro_call_.reset();
        if (step.step.is_instruction()) previous_pc = std::exchange(previous_pc_, pc);
        if (skipped_macro_call_ &&
            (!step.step.is_instruction() || std::ranges::contains(lines_.list_macro_calls(pc), *skipped_macro_call_)))
            return std::nullopt;
    }
    const Cycles origin = options_.origin.clock, extra_clock = options_.extra_stop_clock;
    const bool is_backward = options_.motion == Motion::step_back;
    const bool has_extra_stop = extra_clock >= step.clock && extra_clock < step.clock + step.step.cycles;
    if (has_extra_stop && (is_backward ? extra_clock < origin : extra_clock > origin)) return extra_clock;
    if (step.clock == origin || !step.step.is_instruction()) return std::nullopt;
    return options_.is_by_instruction || lines_.starts_statement(pc, previous_pc) ? std::optional(step.clock)
                                                                                  : std::nullopt;
}

}  // namespace wick::editor::dap
