#include "editor/history/timeline.hpp"

#include <algorithm>
#include <utility>

namespace wick::editor::history {
namespace {

/// The distance between the newest checkpoints, and between those of the replay cache.
constexpr Cycles recording_interval_cycles = 1 << 20, replay_cache_interval_cycles = 1 << 18;
constexpr u32 shared_block_size = 4096;

std::size_t get_heap_size(const ControlState& control) {
    return control.stack.calls.size() * sizeof(bench::debug::CallRecord);
}

bool has_shared_blocks(const bench::Machine& machine) { return get_model_cpu(machine.get_model()) == Cpu::m68000; }

/// Adds `value` to `store`. If that cuts an interval short, `value` inherits its description.
template <typename Value>
void replace_future(CheckpointStore<Value>& store, Cycles clock, Value value) {
    if (const auto* replaced = store.find_after(clock - 1)) value.merge_earlier(replaced->value);
    store.add_checkpoint(clock, std::move(value));
}

}  // namespace

std::size_t Timeline::Marker::get_size() const { return sizeof(Marker) + get_heap_size(control) + accesses.get_size(); }

std::size_t Timeline::Snapshot::get_size() const {
    return fixed_size + get_heap_size(control) + written_blocks.count() * shared_block_size;
}

void Timeline::StepObserver::begin_run(const bench::Machine& machine) {
    timeline_.control_ = {.previous_end_clock = machine.get_clock()};
}

void Timeline::StepObserver::process_batch(const bench::debug::StepBatch& batch, const bench::Machine& /*machine*/) {
    if (timeline_.is_recording_) timeline_.summary_builder_.add_batch(batch);
    ControlState& control = timeline_.control_;
    Cycles clock = batch.clock;
    const auto track_step = [&](std::size_t index) {
        const bench::Step& step = batch.steps[index];
        control.stack.track_step(step, batch.get_sp_before(index), batch.get_pc_after(index));
        clock += step.cycles;
        if (!step.is_instruction()) return;
        control.previous_pc = step.pc;
        control.previous_end_clock = clock;
    };
    if (timeline_.visitor_ == nullptr) {
        for (std::size_t index = 0; index < batch.steps.size(); ++index) track_step(index);
        return;
    }
    batch.for_each_step([&](std::size_t index, std::span<const bench::MemoryAccess> accesses) {
        (*timeline_.visitor_)({batch.steps[index], clock, control, accesses});
        track_step(index);
    });
}

Timeline::Timeline(bench::Machine& machine, InputLog inputs, const TimelineLimits& limits)
    : machine_(machine),
      inputs_(std::move(inputs)),
      initial_state_(machine.save_checkpoint()),
      checkpoints_(limits.checkpoints),
      markers_(limits.markers) {
    step_observers_.add_observer(step_observer_);
    access_observers_.add_observer(access_observer_);
    replayer_.apply_initial_inputs(step_observers_);
    close_interval({});
}

std::unique_ptr<bench::Machine> Timeline::make_initial_machine() const {
    std::unique_ptr<bench::Machine> machine = machine_.clone();
    machine->restore_checkpoint(initial_state_);
    return machine;
}

Timeline::Snapshot Timeline::save_snapshot() {
    constexpr std::size_t device_state_size = 8192, block_pointer_size = 16;
    const std::size_t spectrum_ram_size = std::size_t{machine_.get_model() == Model::spectrum48 ? 48U : 128U} << 10;
    const std::size_t memory_size = has_shared_blocks(machine_)
                                        ? machine_.get_ram_end() / shared_block_size * block_pointer_size
                                        : spectrum_ram_size;
    return {machine_.save_checkpoint(), control_, device_state_size + memory_size + machine_.get_console_text().size()};
}

void Timeline::restore_snapshot(const Entry& entry) {
    machine_.restore_checkpoint(entry.value.machine);
    control_ = entry.value.control;
}

/// Makes the present position the last recorded one. `accesses` are those since the marker before it.
void Timeline::close_interval(AccessSummary accesses) {
    const Cycles clock = machine_.get_clock();
    Snapshot snapshot = save_snapshot();
    const u32 block_count = has_shared_blocks(machine_) ? machine_.get_ram_end() / shared_block_size : 0;
    for (u32 block = 0; block < block_count; ++block)
        snapshot.written_blocks[block] =
            accesses.has_access(AccessType::write, {block * shared_block_size, shared_block_size});
    replace_future(checkpoints_, clock, std::move(snapshot));
    replace_future(markers_, clock, Marker{control_, machine_.get_frame(), std::move(accesses)});
    replay_cache_.discard_after(clock - 1);
}

/// After a crash in an exception handler or in firmware, the machine's PC is at the instruction that caused it. What
/// that instruction entered is then no longer an active call.
void Timeline::remove_crashed_call() {
    std::vector<bench::debug::CallRecord>& calls = control_.stack.calls;
    const LinearAddress pc = machine_.translate_address(machine_.get_pc());
    const auto call = std::ranges::find_last_if(calls, [&](const bench::debug::CallRecord& active_call) {
        return active_call.site == pc || !machine_.get_rom_range().contains(active_call.site);
    });
    if (!call.empty() && call.front().site == pc) calls.erase(call.begin(), calls.end());
}

void Timeline::record_interval() {
    const Cycles start = seek(get_recorded_clock());
    is_recording_ = true;
    const bench::StopReason reason =
        replayer_.run_until({.clock = start + recording_interval_cycles}, access_observers_);
    is_recording_ = false;
    if (reason == bench::StopReason::crashed) remove_crashed_call();
    close_interval(summary_builder_.take_summary());

    if (is_termination(reason)) {
        end_ = End{machine_.get_clock(), reason};
    } else if (machine_.is_deadlocked() && (inputs_.empty() || inputs_.back().clock <= machine_.get_clock())) {
        const Cycles clock = seek(std::max(control_.previous_end_clock, inputs_.empty() ? 0 : inputs_.back().clock));
        close_interval({});
        end_ = End{clock};
    }
}

void Timeline::record_until(Cycles clock) {
    while (!end_ && get_recorded_clock() < clock) record_interval();
}

Timeline::Interval Timeline::get_interval(Cycles clock) const {
    const auto& next = *markers_.find_after(clock);
    return {markers_.find_at_or_before(clock)->time, next.time, next.value.accesses};
}

/// Runs without observers to the last marker at or before `clock`, if that is ahead.
void Timeline::skip_to_last_marker(Cycles clock) {
    for (const auto* marker = markers_.find_after(machine_.get_clock()); marker && marker->time <= clock;
         marker = markers_.find_after(marker->time)) {
        replayer_.run_until({.clock = marker->time}, no_observers_);
        control_ = marker->value.control;
        replay_cache_.add_checkpoint(marker->time, save_snapshot());
    }
}

void Timeline::replay_until(Cycles clock, bench::debug::ObserverSet& observers) {
    while (machine_.get_clock() < clock) {
        const Cycles part_end = std::min(clock, machine_.get_clock() + replay_cache_interval_cycles);
        if (is_termination(replayer_.run_until({.clock = part_end}, observers))) return;
        if (part_end < clock) replay_cache_.add_checkpoint(machine_.get_clock(), save_snapshot());
    }
}

Cycles Timeline::seek(Cycles clock) {
    record_until(clock);
    clock = std::clamp(clock, get_start_clock(), get_recorded_clock());
    const Entry* nearest = checkpoints_.find_at_or_before(clock);
    if (const Entry* cached = replay_cache_.find_at_or_before(clock); cached && cached->time > nearest->time)
        nearest = cached;
    if (machine_.get_clock() > clock || machine_.get_clock() < nearest->time) restore_snapshot(*nearest);
    skip_to_last_marker(clock);
    replay_until(clock, step_observers_);
    // A program may terminate without a further cycle, which a replay up to that clock value does not include.
    if (end_ && machine_.get_clock() == end_->clock) restore_snapshot(checkpoints_.get_entries().back());
    return machine_.get_clock();
}

Cycles Timeline::seek_frame(i64 frame) {
    const auto get_frame = [](const auto& marker) { return marker.value.frame; };
    while (!end_ && get_frame(markers_.get_entries().back()) < frame) record_interval();
    const auto& markers = markers_.get_entries();
    const auto first_later = std::ranges::lower_bound(markers, frame, {}, get_frame);
    seek(first_later == markers.begin() ? first_later->time : std::prev(first_later)->time);
    replayer_.run_until({.clock = get_recorded_clock(), .frame = frame}, step_observers_);
    return machine_.get_clock();
}

Cycles Timeline::replay_steps(Cycles start, Cycles end, const StepVisitor& visit, bool needs_accesses) {
    record_until(end);
    seek(start);
    visitor_ = &visit;
    replay_until(std::min(end, get_recorded_clock()), needs_accesses ? access_observers_ : step_observers_);
    visitor_ = nullptr;
    return machine_.get_clock();
}

void Timeline::apply_edit(std::function<void(bench::Machine&)> change, std::vector<bench::MemoryRange> written_ranges) {
    const Cycles clock = machine_.get_clock();
    const bench::Checkpoint previous_state = machine_.save_checkpoint();
    try {
        change(machine_);
    } catch (...) {
        machine_.restore_checkpoint(previous_state);
        throw;
    }
    std::erase_if(inputs_, [&](const Input& input) { return input.clock > clock; });
    auto keys = inputs_.empty() ? nullptr : inputs_.back().keys;
    inputs_.push_back({clock, std::move(change), std::move(keys), std::move(written_ranges)});
    end_.reset();
    close_interval({});
}

Picture Timeline::render_last_frame() const {
    const Cycles clock = machine_.get_clock();
    const Cycles capture_clock = std::max(get_start_clock(), clock - 3 * machine_.get_cycles_per_frame());
    const std::unique_ptr<bench::Machine> copy = machine_.clone();
    copy->restore_checkpoint(checkpoints_.find_at_or_before(capture_clock)->value.machine);
    Replayer replayer(*copy, inputs_);
    bench::debug::ObserverSet no_observers;
    replayer.run_until({.clock = capture_clock}, no_observers);
    copy->set_frame_capture(true);
    replayer.run_until({.clock = clock}, no_observers);
    return copy->get_picture();
}

}  // namespace wick::editor::history
