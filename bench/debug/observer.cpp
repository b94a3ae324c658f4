#include "bench/debug/observer.hpp"

#include <algorithm>
#include <memory>

namespace wick::bench::debug {

void ObserverSet::add_observer(Observer& observer) {
    // Batch sizes, indexed by detail level. A whole frame of steps avoids interrupting the core; with accesses, a batch
    // that fits in the host's cache is faster.
    constexpr std::array<std::size_t, 4> batch_sizes{40'960, 2048, 2048, 1};

    observers_.push_back(&observer);
    detail_ = std::max(detail_, observer.get_detail_level());
    needs_device_events_ |= observer.needs_device_events();
    recording_ = Recording(batch_sizes[static_cast<std::size_t>(detail_)], detail_ > Observer::DetailLevel::steps);
    recording_.merges_accesses = detail_ == Observer::DetailLevel::addresses;
}

void ObserverSet::begin_run(const Machine& machine) {
    for (Observer* observer : observers_) observer->begin_run(machine);
}

StopReason ObserverSet::record_batch(Machine& machine, const RunLimit& limit, StepBatch& batch) {
    recording_.step_count = 0;
    recording_.accesses.clear();
    if (!needs_device_events_) return machine.run(limit, &recording_);

    DeviceLog* const previous_log = machine.get_device_log();
    const auto restore_log = [previous_log](Machine* logged_machine) { logged_machine->set_device_log(previous_log); };
    const std::unique_ptr<Machine, decltype(restore_log)> log_guard(&machine, restore_log);
    device_log_.clear();
    DeviceLog& log = previous_log != nullptr ? *previous_log : device_log_;
    const std::size_t first_event_index = log.size();
    machine.set_device_log(&log);
    const StopReason stop = machine.run(limit, &recording_);
    batch.device_events = std::span(log).subspan(first_event_index);
    return stop;
}

StopReason ObserverSet::run(Machine& machine, const RunLimit& limit) {
    if (empty()) return machine.run(limit);
    for (;;) {
        StepBatch batch{.frame = machine.get_frame(),
                        .clock = machine.get_clock(),
                        .beam = machine.get_beam_position(),
                        .frame_cycle = machine.get_frame_cycle(),
                        .sp = machine.get_sp()};
        RunLimit frame_limit = limit;
        frame_limit.frame = std::min(limit.frame, batch.frame + 1);
        const StopReason stop = record_batch(machine, frame_limit, batch);

        batch.steps = std::span(recording_.steps).first(recording_.step_count);
        batch.accesses = recording_.accesses;
        batch.next_pc = machine.translate_address(machine.get_pc());
        if (!batch.steps.empty()) {
            for (Observer* observer : observers_) observer->process_batch(batch, machine);
        }
        const bool is_batch_boundary =
            stop == StopReason::recording_full || (stop == StopReason::frame && machine.get_frame() < limit.frame);
        if (!is_batch_boundary) return stop;
    }
}

void ObserverSet::end_run(const Machine& machine, StopReason stop) {
    for (Observer* observer : observers_) observer->end_run(machine, stop);
}

}  // namespace wick::bench::debug
