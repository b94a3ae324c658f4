// The 68000's data movement instructions. Each performs its bus and internal cycles in the order of the microcode.
#pragma once

#include <bit>

#include "bench/cpu/m68k/alu.hpp"
#include "bench/cpu/m68k/sequencer.hpp"

namespace wick::bench::cpu::m68k {

/// Sets the intermediate flags that a faulting write of MOVE.L exposes, because the CPU tests a long one word at a
/// time.
constexpr void set_flags_before_long_write(Flags& flags, Mode source_mode, Mode destination_mode, u32 value) {
    const bool is_simple_indirect = destination_mode == Mode::indirect || destination_mode == Mode::postincrement;
    if (is_memory(source_mode)) {
        set_logic_flags(
            flags, is_simple_indirect || destination_mode == Mode::absolute_long ? Size::word : Size::longword, value);
    } else if (destination_mode == Mode::displacement || destination_mode == Mode::indexed) {
        flags.result = sign_extend(Size::word, value >> 16);
    } else if (!is_simple_indirect) {
        set_logic_flags(flags, Size::longword, value);
    }
}

template <typename Cpu>
void move_to_predecrement(Cpu& cpu, Size size, u32 value) {
    const u32 number = cpu.get_x_field();
    const u32 address = cpu.get_address_register(number) - get_stride(size, number);
    set_logic_flags(cpu.get_flags(), size, value);
    cpu.prefetch_opcode();
    if (size != Size::longword) {
        cpu.get_address_register(number) = address;
        cpu.retire_opcode();
    }
    cpu.write_memory(size, address, value, 0, WordOrder::low_word_first);
    if (size == Size::longword) cpu.get_address_register(number) = address;
}

template <Mode DestinationMode, typename Cpu>
void move_to_memory(Cpu& cpu, Size size, Mode source_mode, u32 value) {
    // After a source in memory, the low word of an absolute address is used directly from IRC.
    const bool writes_early = DestinationMode == Mode::absolute_long && is_memory(source_mode);
    u32 address = 0;
    if (writes_early) {
        address = cpu.fetch_word() << 16;
        address |= cpu.get_irc();
    } else {
        address = cpu.compute_effective_address(DestinationMode, cpu.get_x_field());
    }
    if (size == Size::longword) {
        set_flags_before_long_write(cpu.get_flags(), source_mode, DestinationMode, value);
    } else {
        set_logic_flags(cpu.get_flags(), size, value);
    }
    cpu.write_memory(size, address, value, DestinationMode <= Mode::postincrement ? 2 : 0);
    if (size == Size::longword) set_logic_flags(cpu.get_flags(), size, value);
    if (DestinationMode == Mode::postincrement)
        cpu.get_address_register(cpu.get_x_field()) = address + get_stride(size, cpu.get_x_field());
    if (writes_early) cpu.fetch_word();
    cpu.prefetch_opcode();
}

template <Mode DestinationMode, typename Cpu>
void execute_move(Cpu& cpu, Size size, Mode source_mode) {
    const u32 value = cpu.read_operand(size, source_mode).value;
    if constexpr (DestinationMode == Mode::data_register) {
        cpu.set_data_register(cpu.get_x_field(), size, set_logic_flags(cpu.get_flags(), size, value));
        cpu.prefetch_opcode();
    } else if constexpr (DestinationMode == Mode::address_register) {
        cpu.get_address_register(cpu.get_x_field()) = sign_extend(size, value);
        cpu.prefetch_opcode();
    } else if constexpr (DestinationMode == Mode::predecrement) {
        move_to_predecrement(cpu, size, value);
    } else {
        move_to_memory<DestinationMode>(cpu, size, source_mode, value);
    }
}

template <typename Cpu>
void execute_moveq(Cpu& cpu) {
    cpu.get_data_register(cpu.get_x_field()) =
        set_logic_flags(cpu.get_flags(), Size::longword, sign_extend(Size::byte, cpu.get_opcode_low_byte()));
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_movem_to_memory(Cpu& cpu, Size size, Mode mode) {
    u32 register_mask = cpu.fetch_word();
    u32 address = cpu.compute_effective_address(mode, cpu.get_y_field());
    const bool is_reversed = mode == Mode::predecrement;
    const WordOrder order = is_reversed ? WordOrder::low_word_first : WordOrder::high_word_first;
    cpu.write_block(is_reversed ? address - max_block_size : address, [&](auto write) {
        for (; register_mask != 0; register_mask &= register_mask - 1) {
            const int bit = std::countr_zero(register_mask);
            if (is_reversed) address -= get_byte_count(size);
            write(size, address, cpu.get_state().registers[is_reversed ? 15 - bit : bit], 2, order);
            if (!is_reversed) address += get_byte_count(size);
        }
    });
    if (mode == Mode::predecrement) cpu.get_address_register(cpu.get_y_field()) = address;
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_movem_to_registers(Cpu& cpu, Size size, Mode mode) {
    u32 register_mask = cpu.fetch_word();
    u32 address = cpu.compute_effective_address(mode, cpu.get_y_field());
    cpu.read_block(address, [&](auto read) {
        for (; register_mask != 0; register_mask &= register_mask - 1) {
            cpu.get_state().registers[std::countr_zero(register_mask)] =
                sign_extend(size, read(Transfer{size, get_address_space(mode)}, address, 2));
            address += get_byte_count(size);
        }
    });
    cpu.read_memory({Size::word, get_address_space(mode, ReadUsage::unused)}, address, 2);
    if (mode == Mode::postincrement) cpu.get_address_register(cpu.get_y_field()) = address;
    cpu.prefetch_opcode();
}

template <bool ToMemory, typename Cpu>
void execute_movep(Cpu& cpu, Size size, Mode mode) {
    u32 address = cpu.compute_effective_address(mode, cpu.get_y_field());
    u32 value = 0;
    for (u32 bits = get_bit_count(size); bits != 0; bits -= 8, address += 2) {
        if constexpr (ToMemory) {
            cpu.write_memory(Size::byte, address, cpu.get_data_register(cpu.get_x_field()) >> (bits - 8));
        } else {
            value = value << 8 | cpu.read_memory({Size::byte}, address);
        }
    }
    if (!ToMemory) cpu.set_data_register(cpu.get_x_field(), size, value);
    cpu.prefetch_opcode();
}

template <typename Cpu>
u32 compute_address_value(Cpu& cpu, Mode mode) {
    const u32 address = cpu.compute_effective_address(mode, cpu.get_y_field());
    if (is_indexed(mode)) cpu.run_idle_cycles(2);
    return address;
}

template <typename Cpu>
void execute_lea(Cpu& cpu, Size /*size*/, Mode mode) {
    const u32 address = compute_address_value(cpu, mode);
    cpu.get_address_register(cpu.get_x_field()) = address;
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_pea(Cpu& cpu, Size /*size*/, Mode mode) {
    const u32 address = compute_address_value(cpu, mode);
    if (!is_absolute(mode)) cpu.prefetch_opcode();
    cpu.push_long(address);
    if (is_absolute(mode)) cpu.prefetch_opcode();
}

/// Executes EXG. `First` and `Second` are 0 for a data register and 8 for an address register.
template <u32 First, u32 Second, typename Cpu>
void execute_exg(Cpu& cpu) {
    std::swap(cpu.get_state().registers[First + cpu.get_x_field()],
              cpu.get_state().registers[Second + cpu.get_y_field()]);
    cpu.prefetch_opcode();
    cpu.run_idle_cycles(2);
}

template <typename Cpu>
void execute_swap(Cpu& cpu) {
    cpu.get_data_register(cpu.get_y_field()) =
        set_logic_flags(cpu.get_flags(), Size::longword, std::rotl(cpu.get_data_register(cpu.get_y_field()), 16));
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_link(Cpu& cpu) {
    const i32 displacement = sign_extend(Size::word, cpu.fetch_word());
    cpu.push_long(cpu.get_address_register(cpu.get_y_field()));
    cpu.get_address_register(cpu.get_y_field()) = cpu.get_sp();
    cpu.get_sp() += displacement;
    cpu.prefetch_opcode();
}

template <typename Cpu>
void execute_unlk(Cpu& cpu) {
    const u32 frame = cpu.get_address_register(cpu.get_y_field());
    const u32 saved = cpu.read_memory({Size::longword}, frame, 2);
    cpu.get_sp() = frame + 4;
    cpu.get_address_register(cpu.get_y_field()) = saved;
    cpu.prefetch_opcode();
}

}  // namespace wick::bench::cpu::m68k
