#include "editor/history/replayer.hpp"

#include <algorithm>

namespace wick::editor::history {

void Replayer::apply_initial_inputs(bench::debug::ObserverSet& observers) {
    apply_due_inputs(inputs_.begin(), observers);
}

bool Replayer::apply_due_inputs(InputLog::const_iterator first, bench::debug::ObserverSet& observers) {
    auto input = first;
    for (; input != inputs_.end() && input->clock <= machine_.get_clock(); ++input) {
        if (input->apply) input->apply(machine_);
        if (input->begins_run) observers.begin_run(machine_);
        if (on_input) on_input(*input);
    }
    return input != first;
}

bench::StopReason Replayer::run_until(const bench::RunLimit& limit, bench::debug::ObserverSet& observers) {
    for (;;) {
        const i64 frame = machine_.get_frame();
        const auto next_input = std::ranges::upper_bound(inputs_, machine_.get_clock(), {}, &Input::clock);
        const Cycles end_clock = next_input == inputs_.end() ? limit.clock : std::min(limit.clock, next_input->clock);
        const bench::StopReason reason =
            observers.run(machine_, {.clock = end_clock, .frame = std::min(limit.frame, frame + 1)});

        if (const auto* keys = next_input == inputs_.begin() ? nullptr : std::prev(next_input)->keys.get())
            keys->apply_events(machine_, frame + 1, machine_.get_frame());
        if (!apply_due_inputs(next_input, observers) && is_termination(reason)) return reason;
        if (machine_.get_frame() >= limit.frame) return bench::StopReason::frame;
        if (machine_.get_clock() >= limit.clock) return bench::StopReason::clock;
    }
}

}  // namespace wick::editor::history
