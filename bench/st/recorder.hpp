#pragma once

#include <algorithm>
#include <utility>

#include "bench/cpu/m68k/state.hpp"
#include "bench/device_event.hpp"
#include "bench/recording.hpp"

namespace wick::bench::st {

/// The 68000 has 24 address lines.
constexpr u32 address_mask = 0xFFFFFF;

/// Appends to the Recording and the DeviceLog of the current run. Either may be absent.
class Recorder {
public:
    /// Starts a run. `clock_origin` is the chipset's time at which the machine's clock was 0.
    void attach_outputs(Recording* recording, DeviceLog* device_log, Cycles clock_origin) {
        recording_ = recording;
        device_log_ = device_log;
        clock_origin_ = last_event_time_ = clock_origin;
        is_recording_accesses_ = is_recording() && recording->records_accesses;
        is_merging_accesses_ = is_recording_accesses_ && recording->merges_accesses;
        is_observing_devices_ = is_recording_values() || device_log != nullptr;
        if (!is_recording()) return;
        next_step_ = recording->steps.data() + recording->step_count;
        end_ = recording->steps.data() + recording->steps.size();
    }
    /// Ends the run, and updates the Recording's `step_count`.
    void detach_outputs() {
        if (is_recording()) recording_->step_count = get_step_index();
        recording_ = nullptr;
        device_log_ = nullptr;
        is_recording_accesses_ = is_merging_accesses_ = is_observing_devices_ = false;
    }

    bool is_recording() const { return recording_ != nullptr; }
    bool is_recording_accesses() const { return is_recording_accesses_; }
    bool is_merging_accesses() const { return is_merging_accesses_; }
    /// Returns whether each bus cycle is recorded with its value, so that none may take a fast path.
    bool is_recording_values() const { return is_recording_accesses_ && !is_merging_accesses_; }
    bool has_device_log() const { return device_log_ != nullptr; }
    /// Returns whether device accesses are logged, or recorded with their values, so that none may take a fast path.
    bool is_observing_devices() const { return is_observing_devices_; }
    bool is_full() const { return is_recording() && next_step_ == end_; }

    /// Starts a step at `pc`. The Recording must not be full.
    void begin_step(cpu::m68k::Clock clock, u32 pc) {
        step_start_ = clock;
        if (is_recording()) next_step_->pc = pc & address_mask;
    }

    /// Ends the step. The wait count is clamped, because the blitter can stall the CPU for longer than `Step::waits`
    /// can store, and can overlap its internal cycles.
    void end_step(cpu::m68k::Clock clock, u32 sp, StepKind kind) {
        const cpu::m68k::Clock elapsed = clock.get_elapsed(step_start_);
        finish_step(elapsed.get_time(),
                    std::clamp<Cycles>(elapsed.get_time() - elapsed.get_busy_cycles(), 0, max_wait_cycles), sp, kind);
    }
    void end_instruction(cpu::m68k::Clock clock, cpu::m68k::State& state) {
        end_step(clock, state.get_sp(), take_step_kind(state));
    }

    /// Ends the step of an instruction that did not share the bus with the blitter, and starts a step at `pc`. Returns
    /// false if the Recording is full.
    bool record_instruction(cpu::m68k::Clock clock, cpu::m68k::State& state, u32 pc) {
        const cpu::m68k::Clock elapsed = clock.get_elapsed(std::exchange(step_start_, clock));
        finish_step(elapsed.get_time(), elapsed.get_time() - elapsed.get_busy_cycles(), state.get_sp(),
                    take_step_kind(state));
        if (next_step_ == end_) return false;
        next_step_->pc = pc;
        return true;
    }

    /// Appends an idle step, or extends the previous step if that is idle too.
    void add_idle(Cycles cycles, u32 sp) {
        if (get_step_index() != 0 && next_step_[-1].kind == StepKind::idle && next_step_[-1].cycles < (1U << 30)) {
            next_step_[-1].cycles += static_cast<u32>(cycles);
        } else {
            finish_step(cycles, 0, sp, StepKind::idle);
        }
    }

    /// Calls `wait`, and adds its accesses and the cycle count that it returns to the step that has just ended.
    template <typename Wait>
    void extend_step(Wait wait) {
        if (!is_recording()) return static_cast<void>(wait());
        const Step step = *--next_step_;
        const Cycles cycles = wait();
        finish_step(step.cycles + cycles, std::min(step.wait_cycles + cycles, max_wait_cycles), step.sp, step.kind);
    }

    void record_access(AccessKind kind, u32 address, cpu::m68k::Size size, u16 value) {
        if (is_recording_accesses()) [[unlikely]] {
            add_access(kind, address, size, value);
        }
    }
    /// Appends an access to the current step. Accesses must be recorded.
    void add_access(AccessKind kind, u32 address, cpu::m68k::Size size, u16 value) {
        std::vector<MemoryAccess>& accesses = recording_->accesses;
        if (accesses.size() == accesses.capacity()) [[unlikely]] {
            return grow_and_add_access(kind, address, size, value);
        }
        // Constructed in place: a copy would need a wide load directly after narrow stores, which stalls the host.
        accesses.emplace_back(address, static_cast<u32>(get_step_index()), value, static_cast<u8>(size), kind);
    }

    /// Selects the bus master of the DMA accesses that follow.
    void set_dma_master(BusMaster master) { dma_master_ = master; }
    /// Attributes the access that has just been recorded to that bus master.
    void mark_dma_access() {
        if (is_recording_accesses()) recording_->accesses.back().master = dma_master_;
    }

    /// Appends `event`, whose `clock` is in the chipset's time, to the DeviceLog.
    void log_device_event(DeviceEvent event) {
        // The blitter may take the bus during a CPU access that has wait states. The log must stay in clock order.
        last_event_time_ = std::max(last_event_time_, event.clock);
        event.clock = last_event_time_ - clock_origin_;
        device_log_->push_back(event);
    }

private:
    static constexpr Cycles max_wait_cycles = 0xFFFF;

    static StepKind take_step_kind(cpu::m68k::State& state) {
        using cpu::m68k::Flow;
        static_assert(u8(Flow::call) == u8(StepKind::call) &&
                      u8(Flow::subroutine_return) == u8(StepKind::subroutine_return) &&
                      u8(Flow::trap) == u8(StepKind::trap));
        return static_cast<StepKind>(std::exchange(state.flow, Flow::plain));
    }

    /// Keeps the call of the allocator out of `add_access`, which then needs no stack frame.
    [[gnu::noinline]] void grow_and_add_access(AccessKind kind, u32 address, cpu::m68k::Size size, u16 value) {
        recording_->accesses.emplace_back(address, static_cast<u32>(get_step_index()), value, static_cast<u8>(size),
                                          kind);
    }

    std::size_t get_step_index() const { return next_step_ - recording_->steps.data(); }

    void finish_step(Cycles cycles, Cycles waits, u32 sp, StepKind kind) {
        Step& step = *next_step_++;
        step.sp = sp;
        step.cycles = static_cast<u32>(cycles);
        step.wait_cycles = static_cast<u16>(waits);
        step.kind = kind;
    }

    Recording* recording_ = nullptr;
    Step* next_step_ = nullptr;
    Step* end_ = nullptr;
    cpu::m68k::Clock step_start_;
    bool is_recording_accesses_ = false;
    bool is_merging_accesses_ = false;
    bool is_observing_devices_ = false;
    BusMaster dma_master_ = BusMaster::blitter;
    DeviceLog* device_log_ = nullptr;
    Cycles clock_origin_ = 0;
    Cycles last_event_time_ = 0;
};

}  // namespace wick::bench::st
