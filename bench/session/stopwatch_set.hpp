#pragma once

#include <deque>
#include <unordered_map>

#include "bench/session/stopwatch.hpp"

namespace wick::bench::session {

/// The stopwatches of one run. A stop is passed only to those that it concerns, so its cost does not grow with their
/// count.
class StopwatchSet {
public:
    /// `session` and `breakpoints` must outlive the set.
    StopwatchSet(const Session& session, Breakpoints& breakpoints) : session_(session), breakpoints_(breakpoints) {}

    /// Adds the stopwatch with the next index. `section` must outlive the set.
    void add_section(const TimedSection& section);
    std::size_t size() const { return stopwatches_.size(); }
    bool empty() const { return stopwatches_.empty(); }

    bool needs_interrupt_stops() const;
    /// Must be called each time that the machine stops.
    void handle_stop(StopReason stop);

    // These call the function of the same name on the stopwatch at `index`.
    const Stopwatch::ActiveCalls& get_active_calls(std::size_t index) const {
        return stopwatches_[index].get_active_calls();
    }
    void adopt_active_calls(std::size_t index, const Stopwatch::ActiveCalls& calls);
    void handle_arrival(std::size_t index);
    Timing take_timing(std::size_t index);

private:
    void update_active_list(Stopwatch& stopwatch);

    const Session& session_;
    Breakpoints& breakpoints_;
    std::deque<Stopwatch> stopwatches_;
    std::unordered_multimap<u32, Stopwatch*> stopwatches_by_start_;
    std::vector<Stopwatch*> active_stopwatches_;
};

}  // namespace wick::bench::session
