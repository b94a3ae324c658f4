#include "bench/session/stopwatch_set.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"

namespace wick::bench::session {

void StopwatchSet::add_section(const TimedSection& section) {
    stopwatches_by_start_.emplace(section.start.value, &stopwatches_.emplace_back(session_, breakpoints_, section));
}

bool StopwatchSet::needs_interrupt_stops() const {
    return std::ranges::any_of(active_stopwatches_, &Stopwatch::needs_interrupt_stops);
}

void StopwatchSet::handle_stop(StopReason stop) {
    if (stop == StopReason::interrupt) std::ranges::for_each(active_stopwatches_, &Stopwatch::handle_interrupt);
    if (empty() || (stop != StopReason::breakpoint && stop != StopReason::returned)) return;
    const u32 pc = session_.get_machine().get_pc() & debug::get_address_mask(Cpu::m68000);
    breakpoints_.clear_if_unused(pc);
    const auto [first, last] = stopwatches_by_start_.equal_range(pc);
    for (const auto& [address, stopwatch] : std::ranges::subrange(first, last)) {
        if (!stopwatch->is_active()) active_stopwatches_.push_back(stopwatch);
    }
    std::ranges::for_each(active_stopwatches_, &Stopwatch::handle_arrival);
    std::erase_if(active_stopwatches_, [](const Stopwatch* stopwatch) { return !stopwatch->is_active(); });
}

void StopwatchSet::adopt_active_calls(std::size_t index, const Stopwatch::ActiveCalls& calls) {
    stopwatches_[index].adopt_active_calls(calls);
    update_active_list(stopwatches_[index]);
}

void StopwatchSet::handle_arrival(std::size_t index) {
    stopwatches_[index].handle_arrival();
    update_active_list(stopwatches_[index]);
}

Timing StopwatchSet::take_timing(std::size_t index) {
    const Timing timing = stopwatches_[index].take_timing();
    update_active_list(stopwatches_[index]);
    return timing;
}

void StopwatchSet::update_active_list(Stopwatch& stopwatch) {
    std::erase(active_stopwatches_, &stopwatch);
    if (stopwatch.is_active()) active_stopwatches_.push_back(&stopwatch);
}

}  // namespace wick::bench::session
