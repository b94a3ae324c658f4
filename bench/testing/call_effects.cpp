#include "bench/testing/call_effects.hpp"

#include <algorithm>
#include <utility>

#include "bench/debug/instruction.hpp"

namespace wick::bench::testing {

void CallEffects::begin_run(const Machine& machine) {
    for (const LinearAddress address : accessed_addresses_) usages_[address] = {};
    accessed_addresses_.clear();
    written_addresses_.clear();
    read_registers_ = written_registers_ = {};
    interrupt_control_ = {};
    initial_values_.clear();
    for (const session::Cell& cell : watched_registers_) initial_values_.push_back(cell.read_value(machine));
    rom_ = machine.get_rom_range();
    stack_.begin_run(machine);
    stack_top_ = machine.translate_address(machine.get_sp());
    trap_caller_sp_.reset();
    supervisor_stack_base_.reset();
    interrupts_ = {};
    start_clock_ = clock_ = machine.get_clock();
    handler_intervals_.clear();
}

CallEffects::Usage& CallEffects::record_access(LinearAddress address, AccessKind kind) {
    Usage& usage = usages_[address];
    if (!usage.is_accessed()) {
        accessed_addresses_.push_back(address);
        usage.is_input = kind == AccessKind::read;
    }
    if (kind == AccessKind::write && !usage.is_written) {
        written_addresses_.push_back(address);
        usage.is_written = true;
    }
    return usage;
}

void CallEffects::record_first_execution(LinearAddress pc, const Machine& machine) {
    u32& index = summary_indices_[pc];
    if (index == 0) {
        index = static_cast<u32>(summaries_.size());
        summaries_.emplace_back();
    }
    InstructionSummary& summary = summaries_[index];
    const auto opcode = static_cast<u16>(machine.peek_byte(pc) << 8 | machine.peek_byte(pc + 1));
    if (summary.size == 0 || summary.opcode != opcode) {
        namespace isa = assembler::isa;
        const isa::Instruction instruction = debug::decode_instruction(machine, cpu_, pc);
        const isa::RegisterSet control = cpu_ == Cpu::z80 ? isa::z80::Registers::iff1 | isa::z80::Registers::iff2
                                                          : isa::RegisterSet(isa::m68k::Registers::interrupt_mask);
        const bool is_in_program = !rom_.contains(pc);
        summary = {instruction.reads,
                   instruction.writes,
                   opcode,
                   static_cast<u8>(instruction.size),
                   is_in_program && instruction.reads.intersects(control),
                   is_in_program && instruction.writes.intersects(control)};
    }
    for (u32 offset = 0; offset < summary.size; ++offset)
        record_access(pc + offset, AccessKind::read).is_executed = true;
    usages_[pc].is_instruction_start = true;
    read_registers_ |= summary.reads;
    written_registers_ |= summary.writes;
    interrupt_control_.is_read |= summary.reads_interrupt_control;
    if (summary.writes_interrupt_control) ++interrupt_control_.writing_instruction_count;
}

bool CallEffects::is_system_stack_write(const Step& step, u32 sp_before, LinearAddress address) const {
    const bool is_in_rom = rom_.contains(step.pc);
    if (!is_in_rom && !supervisor_stack_base_) return false;
    const bool is_in_stack = stack_.is_in_stack_range(step.sp, stack_.get_depth(step.sp), address);
    if (!is_in_rom) return is_in_stack && stack_.get_depth(*supervisor_stack_base_) == 0;

    // One step of the built-in TOS may push a large block, and GEMDOS saves registers below its caller's SP.
    constexpr i32 max_push_size = 1024, gemdos_frame_size = 50;
    const i32 growth = stack_.get_signed_distance(sp_before, step.sp);
    return is_in_stack || (growth <= max_push_size && stack_.is_in_stack_range(step.sp, growth, address)) ||
           (trap_caller_sp_ &&
            stack_.is_in_stack_range(*trap_caller_sp_ - gemdos_frame_size, gemdos_frame_size, address));
}

void CallEffects::process_batch(const debug::StepBatch& batch, const Machine& machine) {
    batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
        const Step& step = batch.steps[index];
        const u32 sp_before = batch.get_sp_before(index);
        stack_.track_step(step, sp_before, machine);
        const Cycles start = std::exchange(clock_, clock_ + step.cycles);
        if (interrupts_.is_in_handler(batch, index)) {
            if (handler_intervals_.empty() || handler_intervals_.back().end != start)
                handler_intervals_.push_back({start});
            handler_intervals_.back().end = clock_;
            return;
        }
        if (step.kind == StepKind::trap) {
            constexpr u32 trap_frame_size = 6;
            trap_caller_sp_ = sp_before;
            if (step.sp + trap_frame_size != sp_before) supervisor_stack_base_ = step.sp + trap_frame_size;
        }
        if (!get_usage(step.pc).is_instruction_start) record_first_execution(step.pc, machine);
        for (const MemoryAccess& access : accesses) {
            for (u32 offset = 0; offset < access.size; ++offset) {
                const LinearAddress address = access.address + offset;
                Usage& usage = record_access(address, access.kind);
                if (access.kind != AccessKind::write) continue;
                if (!rom_.contains(step.pc)) usage.is_written_by_program = true;
                if (!is_system_stack_write(step, sp_before, address)) usage.is_written_as_data = true;
            }
        }
    });
}

bool CallEffects::is_released_stack(LinearAddress address) const {
    const u32 depth = stack_.get_max_depth().bytes;
    return MemoryRange{stack_top_ - depth, depth + debug::get_return_address_size(cpu_)}.contains(address);
}

bool CallEffects::has_read_memory() const {
    return std::ranges::any_of(accessed_addresses_, [&](LinearAddress address) {
        const Usage usage = get_usage(address);
        return usage.is_input && !usage.is_executed && !is_released_stack(address);
    });
}

DeviceLog CallEffects::select_own_events(const DeviceLog& log) const {
    DeviceLog events;
    auto handler = handler_intervals_.begin();
    for (const DeviceEvent& event : log) {
        while (handler != handler_intervals_.end() && handler->end < event.clock) ++handler;
        if (handler == handler_intervals_.end() || event.clock <= handler->start)
            events.emplace_back(event).clock -= start_clock_;
    }
    return events;
}

}  // namespace wick::bench::testing
