// The ST's run loop. Each iteration lets the chipset catch up, tests the stop conditions, and then takes an exception,
// waits in STOP, or executes instructions up to the chipset's next event.
#include <algorithm>
#include <limits>
#include <utility>

#include "bench/st/machine.hpp"

namespace wick::bench::st {

using cpu::m68k::Activity;
using cpu::m68k::Clock;

StopReason StMachine::run(const RunLimit& limit, Recording* recording) {
    get_recorder().attach_outputs(recording, device_log_, run_state_.clock_origin);
    update_sound_origins();
    board_.chipset.set_sound_logging(board_.sound_log != nullptr);
    if (recording != nullptr) get_cpu().flow = cpu::m68k::Flow::plain;
    try {
        const StopReason reason = run_until(limit);
        get_recorder().detach_outputs();
        return reason;
    } catch (...) {
        get_recorder().detach_outputs();
        throw;
    }
}

StopReason StMachine::run_until(const RunLimit& limit) {
    chipset::Chipset& chipset = board_.chipset;
    cpu::m68k::State& cpu = get_cpu();
    Recorder& recorder = get_recorder();
    RunState& state = run_state_;
    const Cycles end_time =
        std::min(limit.clock, std::numeric_limits<Cycles>::max() - state.clock_origin) + state.clock_origin;
    for (;;) {
        const Cycles now = board_.get_time();
        const unsigned mask = cpu.interrupt_mask;
        const unsigned level = now >= chipset.get_next_event_time(mask) ? chipset.catch_up(now, mask, board_) : 0;
        if (state.final_stop) return *state.final_stop;
        if (cpu.get_pc() == rom_.call_return_address) return StopReason::returned;
        if (get_frame() >= limit.frame) return StopReason::frame;
        if (now >= end_time) return StopReason::clock;
        if (recorder.is_full()) return StopReason::recording_full;

        cpu.clock = Clock(now);
        recorder.begin_step(cpu.clock, cpu.get_pc());
        const bool is_interrupt_deferred = state.is_at_breakpoint || state.is_entering_stop ||
                                           (state.is_entering_handler && !state.is_handler_preemptible);
        if (cpu.is_trace_pending) {
            state.is_entering_stop = false;
            cpu::m68k::take_trace(cpu, board_);
            if (recorder.is_recording()) recorder.end_instruction(cpu.clock, cpu);
        } else if (level != 0 && !is_interrupt_deferred) {
            take_interrupt(level);
        } else if (cpu.activity == Activity::stopped) {
            wait_in_stop(std::min(end_time, chipset.get_next_event_time(mask)));
        } else if (!state.is_at_breakpoint && board_.memory.has_mark(get_pc(), Mark::breakpoint)) {
            state.is_at_breakpoint = true;
            return StopReason::breakpoint;
        } else {
            state.is_at_breakpoint = state.is_entering_handler = false;
            execute_instructions(std::min(end_time, chipset.get_next_event_time(mask)));
            state.is_entering_stop = cpu.activity == Activity::stopped;
        }
        board_.update_blitting();
        if (!state.final_stop) board_.update_disk_dma();
        if (!state.final_stop && may_have_crashed()) check_for_crash();
        if (state.is_entering_handler && limit.stop_on_interrupt && !state.final_stop) return StopReason::interrupt;
    }
}

[[gnu::always_inline]] inline void StMachine::take_interrupt(unsigned level) {
    cpu::m68k::State& cpu = get_cpu();
    run_state_.last_interrupt = {get_clock(), cpu.get_resume_address() & address_mask, get_sp()};
    run_state_.is_entering_handler = true;
    const bool was_stopped = cpu.activity == Activity::stopped;
    get_recorder().begin_step(cpu.clock, cpu.get_resume_address());
    board_.take_interrupt(level);
    // As in Hatari, a handler's first instruction executes before the next interrupt is taken, unless the CPU was in
    // STOP and that interrupt was requested before the last prefetch.
    run_state_.is_handler_preemptible =
        was_stopped && board_.chipset.get_next_event_time(level) <= board_.get_time() - 4;
    cpu.flow = cpu::m68k::Flow::plain;
    if (get_recorder().is_recording()) get_recorder().end_step(cpu.clock, get_sp(), StepKind::interrupt);
}

/// Advances the clock towards `deadline` in multiples of 4 cycles, the period at which STOP samples the interrupts.
[[gnu::always_inline]] inline void StMachine::wait_in_stop(Cycles deadline) {
    Recorder& recorder = get_recorder();
    run_state_.is_entering_stop = false;
    const Cycles start = board_.get_time();
    if (board_.is_blitting()) {
        if (recorder.is_recording()) recorder.add_idle(0, get_sp());
        recorder.extend_step([&] {
            board_.run_idle_cycles(4);
            return board_.get_time() - start;
        });
    } else {
        get_cpu().clock = Clock(start + std::max<Cycles>(4, (deadline - start + 3) & ~3));
        if (recorder.is_recording()) recorder.add_idle(board_.get_time() - start, get_sp());
    }
    if (board_.is_built_in_rom(get_pc())) run_state_.firmware_cycles += board_.get_time() - start;
}

/// Executes one host routine, or one instruction, or instructions on the fast path until `deadline` at the latest.
[[gnu::always_inline]] inline void StMachine::execute_instructions(Cycles deadline) {
    cpu::m68k::State& cpu = get_cpu();
    if (cpu.get_pc() % 2 != 0)
        return record_crash(make_exception_crash({cpu::m68k::Vector::address_error, get_pc(), get_pc()}));
    if (run_state_.is_booting && firmware_->try_to_finish_boot(board_)) [[unlikely]] {
        run_state_.is_booting = false;
        run_state_.final_stop = StopReason::exited;
        return;
    }
    const Cycles start = board_.get_time();
    const bool is_in_rom = board_.is_built_in_rom(get_pc());
    if (is_in_rom && firmware_->is_at_host_routine(cpu)) {
        execute_host_routine();
    } else if (board_.core.can_execute(cpu.get_pc()) && !cpu.tracing && !board_.is_blitting()) {
        board_.core.run(deadline);
    } else if (board_.is_blitting() && !is_in_rom && !cpu.tracing && !get_recorder().is_recording() &&
               !run_state_.is_booting) {
        board_.run_during_blit(deadline);
    } else {
        cpu::m68k::step_instruction(cpu, board_);
        if (get_recorder().is_recording()) get_recorder().end_instruction(cpu.clock, cpu);
    }
    if (is_in_rom) run_state_.firmware_cycles += board_.get_time() - start;
}

void StMachine::execute_host_routine() {
    try {
        if (get_mutable_firmware().run_host_routine(board_)) run_state_.final_stop = StopReason::exited;
    } catch (const Crash& crash) {
        record_crash(crash);
    }
    if (get_recorder().is_recording()) get_recorder().end_step(get_cpu().clock, get_sp(), StepKind::plain);
}

/// A cheap necessary condition for `check_for_crash` to have an effect.
inline bool StMachine::may_have_crashed() const {
    return board_.unsupported_feature != nullptr || board_.get_cpu().activity == Activity::halted || get_pc() == 0 ||
           get_pc() >= Memory::max_size;
}

void StMachine::check_for_crash() {
    const cpu::m68k::State& cpu = get_cpu();
    if (board_.unsupported_feature != nullptr && rom_.is_external() && board_.is_rom(cpu.instruction_address)) {
        // TOS probes for hardware such as a hard disk, and continues if nothing replies.
        board_.unsupported_feature = nullptr;
    } else if (board_.unsupported_feature != nullptr) {
        record_crash(make_unsupported_hardware_crash(std::exchange(board_.unsupported_feature, nullptr),
                                                     cpu.instruction_address));
    } else if (cpu.activity == Activity::halted) {
        record_crash(make_double_fault_crash(cpu.last_exception));
    } else if (get_pc() == rom_.unhandled_interrupt_address || (get_pc() == 0 && run_state_.is_entering_handler)) {
        record_crash(make_interrupt_crash(board_.last_acknowledged_vector, run_state_.last_interrupt.pc));
    } else if (get_pc() == rom_.unhandled_exception_address ||
               (get_pc() == 0 && cpu.last_exception.instruction_address == cpu.instruction_address)) {
        record_crash(make_last_exception_crash(cpu));
    } else if (get_pc() == 0) {
        record_crash(make_null_jump_crash(cpu.instruction_address));
    }
}

void StMachine::record_crash(Crash crash) {
    run_state_.final_stop = StopReason::crashed;
    board_.set_pc(crash.pc);
    crash_ = std::make_shared<Crash>(std::move(crash));
}

void StMachine::set_pc(u32 address) {
    board_.set_pc(address);
    get_cpu().is_trace_pending = false;
    run_state_.is_at_breakpoint = run_state_.is_entering_stop = run_state_.is_entering_handler = false;
}

void StMachine::seek_in_frame(Cycles cycle) {
    const Cycles resume_time = board_.chipset.seek_in_frame(cycle, board_.get_time(), board_);
    run_state_.clock_origin += resume_time - board_.get_time();
    get_cpu().clock = Clock(resume_time);
}

}  // namespace wick::bench::st
