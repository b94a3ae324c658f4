// The 68000's jump, trap and status register instructions.
#pragma once

#include "bench/cpu/m68k/alu.hpp"
#include "bench/cpu/m68k/sequencer.hpp"

namespace wick::bench::cpu::m68k {

/// Returns the target of a branch. The displacement is in the opcode for Size::byte, and in IRC for Size::word.
template <typename Cpu>
u32 compute_branch_target(Cpu& cpu, Size size) {
    return cpu.get_irc_address() + sign_extend(size, size == Size::byte ? cpu.get_opcode_low_byte() : cpu.get_irc());
}

template <Condition TestedCondition, typename Cpu>
void execute_bcc(Cpu& cpu, Size size, Mode /*mode*/) {
    if (is_condition_true(TestedCondition, cpu.get_flags())) {
        cpu.run_idle_cycles(2);
        return cpu.jump_to(compute_branch_target(cpu, size), cpu.get_irc_address());
    }
    cpu.run_idle_cycles(4);
    if (size == Size::word) cpu.fetch_word();
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_bsr(Cpu& cpu, Size size, Mode /*mode*/) {
    const u32 target = compute_branch_target(cpu, size);
    cpu.get_state().flow = Flow::call;
    cpu.run_idle_cycles(2);
    cpu.push_long(cpu.get_irc_address() + (size == Size::word ? 2 : 0));
    cpu.jump_to(target, target);
}

template <Condition TestedCondition, typename Cpu>
void execute_dbcc(Cpu& cpu) {
    if (is_condition_true(TestedCondition, cpu.get_flags())) {
        cpu.run_idle_cycles(4);
    } else {
        // The fetch from the target starts before the counter is tested.
        const u32 target = compute_branch_target(cpu, Size::word);
        const u32 counter = cpu.get_data_register(cpu.get_y_field());
        cpu.run_idle_cycles(2);
        if ((counter & 0xFFFF) != 0) [[likely]] {
            cpu.jump_to(target, cpu.get_irc_address() + 2);
            cpu.get_data_register(cpu.get_y_field()) = counter - 1;
            return;
        }
        cpu.fetch_target(target, cpu.get_irc_address() + 2);
        cpu.get_data_register(cpu.get_y_field()) = counter | 0xFFFF;
    }
    cpu.fetch_word();
    cpu.prefetch_opcode();
}

/// Returns the target of JMP or JSR. The last extension word is used directly from IRC, as the queue will be refilled.
template <typename Cpu>
u32 compute_jump_target(Cpu& cpu, Mode mode) {
    if (mode == Mode::indirect) return cpu.get_address_register(cpu.get_y_field());
    if (mode == Mode::absolute_long) {
        const u32 high = cpu.fetch_word();
        return high << 16 | cpu.get_irc();
    }
    cpu.run_idle_cycles(is_indexed(mode) ? 6 : 2);
    return cpu.compute_extended_address(mode, cpu.get_y_field());
}

template <typename Cpu>
void execute_jmp(Cpu& cpu, Size /*size*/, Mode mode) {
    const u32 stacked_pc = cpu.get_irc_address();
    cpu.jump_to(compute_jump_target(cpu, mode), stacked_pc);
}

template <typename Cpu>
void execute_jsr(Cpu& cpu, Size /*size*/, Mode mode) {
    const u32 target = compute_jump_target(cpu, mode);
    const u32 return_address = cpu.get_irc_address() + (mode == Mode::indirect ? 0 : 2);
    const u32 first = cpu.fetch_target(target, return_address);
    cpu.get_state().flow = Flow::call;
    cpu.push_long(return_address);
    cpu.fill_queue(target, first, cpu.fetch_target(target + 2, target));
}

template <typename Cpu>
void return_to_address(Cpu& cpu, u32 target) {
    cpu.get_state().flow = Flow::subroutine_return;
    cpu.jump_to(target, cpu.get_irc_address());
}

template <typename Cpu>
void execute_rts(Cpu& cpu) {
    return_to_address(cpu, cpu.pop_value(Size::longword));
}

/// Checks the privilege to write CCR (Size::byte) or SR (Size::word). Only SR requires supervisor mode.
template <typename Cpu>
bool check_status_privilege(Cpu& cpu, Size size) {
    return size == Size::byte || cpu.check_privilege();
}

template <typename Cpu>
void set_status(Cpu& cpu, Size size, u32 value) {
    if (size == Size::byte) {
        cpu.get_flags().set_bits(value);
    } else {
        cpu.set_sr(value);
    }
}

/// Executes RTR (Size::byte) or RTE (Size::word).
template <typename Cpu>
void return_with_status(Cpu& cpu, Size size, Mode /*mode*/) {
    if (!check_status_privilege(cpu, size)) return;
    const u32 status = cpu.pop_value(Size::word);
    const u32 target = cpu.pop_value(Size::longword);
    set_status(cpu, size, status);
    return_to_address(cpu, target);
}

/// Executes MOVE to CCR or SR. It refills the prefetch queue, because the address space may have changed.
template <typename Cpu>
void move_to_status(Cpu& cpu, Size size, Mode mode) {
    if (!check_status_privilege(cpu, size)) return;
    set_status(cpu, size, cpu.read_operand(Size::word, mode).value);
    cpu.run_idle_cycles(4);
    cpu.jump_to(cpu.get_irc_address(), cpu.get_irc_address());
}

template <Operation Op, typename Cpu>
void apply_immediate_to_status(Cpu& cpu, Size size, Mode /*mode*/) {
    if (!check_status_privilege(cpu, size)) return;
    Flags unused;
    set_status(cpu, size, apply_operation<Op>(unused, Size::word, cpu.get_state().get_sr(), cpu.fetch_word()));
    cpu.run_idle_cycles(8);
    cpu.jump_to(cpu.get_irc_address(), cpu.get_irc_address());
}

template <typename Cpu>
void move_from_sr(Cpu& cpu, Size size, Mode mode) {
    cpu.write_back(size, mode, cpu.read_operand(size, mode, ReadUsage::unused), cpu.get_state().get_sr(), 0);
    if (is_register(mode)) cpu.run_idle_cycles(2);
}

template <bool ToUsp, typename Cpu>
void move_usp(Cpu& cpu) {
    if (!cpu.check_privilege()) return;
    if constexpr (ToUsp) {
        cpu.get_state().inactive_sp = cpu.get_address_register(cpu.get_y_field());
    } else {
        cpu.get_address_register(cpu.get_y_field()) = cpu.get_state().inactive_sp;
    }
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_nop(Cpu& cpu) {
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_reset(Cpu& cpu) {
    if (!cpu.check_privilege()) return;
    cpu.reset_devices();
    cpu.run_idle_cycles(128);
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_stop(Cpu& cpu) {
    if (!cpu.check_privilege()) return;
    cpu.set_sr(cpu.get_irc());
    cpu.stop_cpu();
    cpu.run_idle_cycles(4);
}

template <typename Cpu>
void execute_trap(Cpu& cpu) {
    cpu.run_idle_cycles(4);
    cpu.raise_exception(static_cast<Vector>(static_cast<u32>(Vector::trap) + (cpu.get_opcode() & 15)),
                        cpu.get_irc_address());
}

template <typename Cpu>
void execute_trapv(Cpu& cpu) {
    if (!cpu.get_flags().overflow) return cpu.prefetch_opcode();
    // The prefetch still happens, but with the supervisor function code.
    const u32 return_address = cpu.get_irc_address();
    const bool was_supervisor = cpu.get_state().supervisor;
    cpu.get_state().set_supervisor(true);
    cpu.prefetch_opcode();
    cpu.get_state().set_supervisor(was_supervisor);
    cpu.raise_exception(Vector::trapv, return_address);
}

/// Executes CHK. The upper bound is tested first, by the sign and overflow of a subtraction.
template <typename Cpu>
void execute_chk(Cpu& cpu, Size size, Mode mode) {
    const i32 bound = sign_extend(size, cpu.read_operand(size, mode).value);
    const i32 value =
        sign_extend(size, set_logic_flags(cpu.get_flags(), size, cpu.get_data_register(cpu.get_x_field())));
    if (value >= 0 && value <= bound) {
        cpu.run_idle_cycles(6);
        return cpu.prefetch_opcode();
    }
    cpu.run_idle_cycles(value > bound || bound - value > 0x7FFF ? 8 : 10);
    cpu.raise_exception(Vector::chk, cpu.get_irc_address());
}

template <Vector Kind, typename Cpu>
void execute_illegal(Cpu& cpu) {
    cpu.reject_instruction(Kind);
}

}  // namespace wick::bench::cpu::m68k
