// The 68000's arithmetic, logic, shift and bit instructions. The ALU is 16 bits wide, so an operation on a long in a
// register ends with internal cycles.
#pragma once

#include "bench/cpu/m68k/alu.hpp"
#include "bench/cpu/m68k/sequencer.hpp"

namespace wick::bench::cpu::m68k {

/// Returns the value 1 to 8 that ADDQ, SUBQ and the shifts encode in `x_field`.
constexpr u32 decode_quick_value(u32 x_field) { return ((x_field - 1) & 7) + 1; }

template <Operation Op, typename Cpu>
void apply_to_data_register(Cpu& cpu, Size size, Mode mode) {
    const u32 source = cpu.read_operand(size, mode).value;
    const u32 result = apply_operation<Op>(cpu.get_flags(), size, cpu.get_data_register(cpu.get_x_field()), source);
    if (Op != Operation::cmp) cpu.set_data_register(cpu.get_x_field(), size, result);
    cpu.prefetch_opcode();
    if (size == Size::longword) cpu.run_idle_cycles(Op == Operation::cmp || is_memory(mode) ? 2 : 4);
}

template <Operation Op, typename Cpu>
void apply_to_address_register(Cpu& cpu, Size size, Mode mode) {
    const u32 source = sign_extend(size, cpu.read_operand(size, mode).value);
    if constexpr (Op == Operation::cmp) {
        apply_operation<Op>(cpu.get_flags(), Size::longword, cpu.get_address_register(cpu.get_x_field()), source);
    } else {
        cpu.get_address_register(cpu.get_x_field()) += Op == Operation::add ? source : 0 - source;
    }
    cpu.prefetch_opcode();
    cpu.run_idle_cycles(Op == Operation::cmp || (size == Size::longword && is_memory(mode)) ? 2 : 4);
}

template <Operation Op, typename Cpu>
void apply_to_operand(Cpu& cpu, Size size, Mode mode, u32 source) {
    const Operand operand = cpu.read_operand(size, mode);
    const u32 result = apply_operation<Op>(cpu.get_flags(), size, operand.value, source);
    if constexpr (Op == Operation::cmp) {
        cpu.prefetch_opcode();
        if (size == Size::longword && is_register(mode)) cpu.run_idle_cycles(2);
    } else {
        cpu.write_back(size, mode, operand, result, 4);
    }
}

template <Operation Op, typename Cpu>
void apply_register_to_operand(Cpu& cpu, Size size, Mode mode) {
    apply_to_operand<Op>(cpu, size, mode, cpu.get_data_register(cpu.get_x_field()));
}

template <Operation Op, typename Cpu>
void apply_immediate_to_operand(Cpu& cpu, Size size, Mode mode) {
    apply_to_operand<Op>(cpu, size, mode, cpu.fetch_value(size));
}

template <Operation Op, typename Cpu>
void execute_addq_or_subq(Cpu& cpu, Size size, Mode mode) {
    const u32 value = decode_quick_value(cpu.get_x_field());
    if (mode != Mode::address_register) return apply_to_operand<Op>(cpu, size, mode, value);
    cpu.get_address_register(cpu.get_y_field()) += Op == Operation::add ? value : 0 - value;
    cpu.prefetch_opcode();
    cpu.run_idle_cycles(4);
}

template <typename Cpu>
Operand read_predecrement(Cpu& cpu, Size size, u32 number) {
    const u32 address = cpu.get_address_register(number) - get_stride(size, number);
    if (size != Size::longword) cpu.get_address_register(number) = address;
    const u32 value = cpu.read_memory({size, AddressSpace::data, WordOrder::low_word_first}, address, 2);
    cpu.get_address_register(number) = address;
    return {value, address};
}

/// Executes ADDX, SUBX, ABCD or SBCD.
template <Operation Op, typename Cpu>
void execute_extended(Cpu& cpu, Size size, Mode mode) {
    if (mode == Mode::data_register) {
        cpu.set_data_register(cpu.get_x_field(), size,
                              apply_operation<Op>(cpu.get_flags(), size, cpu.get_data_register(cpu.get_x_field()),
                                                  cpu.get_data_register(cpu.get_y_field())));
        cpu.prefetch_opcode();
        if (Op == Operation::abcd || Op == Operation::sbcd) cpu.run_idle_cycles(2);
        if (size == Size::longword) cpu.run_idle_cycles(4);
        return;
    }
    cpu.run_idle_cycles(2);
    const u32 source = read_predecrement(cpu, size, cpu.get_y_field()).value;
    const Operand destination = read_predecrement(cpu, size, cpu.get_x_field());
    const u32 result = apply_operation<Op>(cpu.get_flags(), size, destination.value, source);
    if (size == Size::longword) {
        cpu.write_memory(Size::word, destination.address + 2, result, 2);
        cpu.prefetch_opcode();
        cpu.write_memory(Size::word, destination.address, result >> 16);
    } else {
        cpu.prefetch_opcode();
        cpu.write_memory(size, destination.address, result);
    }
}

template <typename Cpu>
void execute_cmpm(Cpu& cpu, Size size, Mode /*mode*/) {
    // The source register is incremented one word at a time, before each read.
    const u32 source_address = cpu.get_address_register(cpu.get_y_field());
    cpu.get_address_register(cpu.get_y_field()) = source_address + std::min(get_stride(size, cpu.get_y_field()), 2U);
    const u32 source = cpu.read_memory({size}, source_address, 2);
    cpu.get_address_register(cpu.get_y_field()) = source_address + get_stride(size, cpu.get_y_field());
    const u32 destination = cpu.read_memory({size}, cpu.get_address_register(cpu.get_x_field()), 2);
    cpu.get_address_register(cpu.get_x_field()) += get_stride(size, cpu.get_x_field());
    apply_operation<Operation::cmp>(cpu.get_flags(), size, destination, source);
    cpu.prefetch_opcode();
}

/// Executes NEGX, CLR, NEG, NOT or NBCD. All of them read the operand, including CLR.
template <Unary Op, typename Cpu>
void execute_unary(Cpu& cpu, Size size, Mode mode) {
    const Operand operand = cpu.read_operand(size, mode, Op == Unary::clr ? ReadUsage::unused : ReadUsage::used);
    cpu.write_back(size, mode, operand, apply_operation<Op>(cpu.get_flags(), size, operand.value), 2);
    if (Op == Unary::nbcd && is_register(mode)) cpu.run_idle_cycles(2);
}

template <typename Cpu>
void execute_tst(Cpu& cpu, Size size, Mode mode) {
    set_logic_flags(cpu.get_flags(), size, cpu.read_operand(size, mode).value);
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_tas(Cpu& cpu, Size size, Mode mode) {
    const Operand operand = cpu.read_operand(size, mode);
    const u32 result = set_logic_flags(cpu.get_flags(), size, operand.value) | 0x80;
    if (is_register(mode)) {
        cpu.set_data_register(cpu.get_y_field(), size, result);
    } else {
        cpu.run_idle_cycles(2);
        cpu.write_memory(size, operand.address, result);
    }
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_ext(Cpu& cpu, Size size, Mode /*mode*/) {
    const u32 value =
        sign_extend(size == Size::word ? Size::byte : Size::word, cpu.get_data_register(cpu.get_y_field()));
    cpu.set_data_register(cpu.get_y_field(), size, set_logic_flags(cpu.get_flags(), size, value));
    cpu.prefetch_opcode();
}

template <bool Signed, typename Cpu>
void execute_multiply(Cpu& cpu, Size size, Mode mode) {
    const u32 source = cpu.read_operand(size, mode).value;
    u32& destination = cpu.get_data_register(cpu.get_x_field());
    const TimedResult product = Signed ? multiply_signed(cpu.get_flags(), destination, source)
                                       : multiply_unsigned(cpu.get_flags(), destination, source);
    destination = product.value;
    cpu.prefetch_opcode();
    cpu.run_idle_cycles(product.cycles);
}

template <bool Signed, typename Cpu>
void execute_divide(Cpu& cpu, Size size, Mode mode) {
    const u32 source = cpu.read_operand(size, mode).value & 0xFFFF;
    u32& destination = cpu.get_data_register(cpu.get_x_field());
    if (source == 0) [[unlikely]] {
        set_logic_flags(cpu.get_flags(), Size::word, Signed ? 0 : destination >> 16);
        cpu.run_idle_cycles(8);
        return cpu.raise_exception(Vector::zero_divide, cpu.get_irc_address());
    }
    const TimedResult quotient = Signed ? divide_signed(cpu.get_flags(), destination, source)
                                        : divide_unsigned(cpu.get_flags(), destination, source);
    destination = quotient.value;
    cpu.run_idle_cycles(quotient.cycles);
    cpu.prefetch_opcode();
}

template <Shift Kind, typename Cpu>
void shift_register(Cpu& cpu, Size size, u32 count) {
    cpu.set_data_register(cpu.get_y_field(), size,
                          shift_value<Kind>(cpu.get_flags(), size, cpu.get_data_register(cpu.get_y_field()), count));
    cpu.prefetch_opcode();
    cpu.run_idle_cycles((size == Size::longword ? 4 : 2) + 2 * count);
}

template <Shift Kind, u32 Count, typename Cpu>
void shift_by_constant(Cpu& cpu, Size size, Mode /*mode*/) {
    shift_register<Kind>(cpu, size, Count);
}

template <Shift Kind, typename Cpu>
void shift_by_register(Cpu& cpu, Size size, Mode /*mode*/) {
    shift_register<Kind>(cpu, size, cpu.get_data_register(cpu.get_x_field()) % 64);
}

template <Shift Kind, typename Cpu>
void shift_memory(Cpu& cpu, Size size, Mode mode) {
    const Operand operand = cpu.read_operand(size, mode);
    cpu.write_back(size, mode, operand, shift_value<Kind>(cpu.get_flags(), size, operand.value, 1), 0);
}

enum class BitOperation : u8 { btst, bchg, bclr, bset };

/// Executes BTST, BCHG, BCLR or BSET. `NumberMode` is the source of the bit number: immediate or a data register.
template <BitOperation Op, Mode NumberMode, typename Cpu>
void execute_bit_operation(Cpu& cpu, Size /*size*/, Mode mode) {
    const Size size = is_register(mode) ? Size::longword : Size::byte;
    const u32 number = (NumberMode == Mode::immediate ? cpu.fetch_word() : cpu.get_data_register(cpu.get_x_field())) %
                       get_bit_count(size);
    const Operand operand = cpu.read_operand(size, mode);
    const u32 mask = u32{1} << number;
    cpu.get_flags().set_negative_and_zero(cpu.get_flags().is_negative(), (operand.value & mask) == 0);
    if constexpr (Op == BitOperation::btst) {
        cpu.prefetch_opcode();
        if (!is_memory(mode)) cpu.run_idle_cycles(2);
    } else {
        const u32 result = Op == BitOperation::bchg   ? operand.value ^ mask
                           : Op == BitOperation::bclr ? operand.value & ~mask
                                                      : operand.value | mask;
        cpu.write_back(size, mode, operand, result, (Op == BitOperation::bclr ? 4 : 2) + (number >= 16 ? 2 : 0));
    }
}

template <typename Cpu>
void execute_scc(Cpu& cpu, Size size, Mode mode) {
    const bool is_true = is_condition_true(static_cast<Condition>(cpu.get_opcode() >> 8 & 15), cpu.get_flags());
    cpu.write_back(size, mode, cpu.read_operand(size, mode, ReadUsage::unused), is_true ? 0xFF : 0, 0);
    if (is_register(mode)) cpu.run_idle_cycles(is_true ? 2 : 0);
}

}  // namespace wick::bench::cpu::m68k
