// The Z80 instructions that have the ED prefix.
#pragma once

#include "bench/cpu/z80/instruction.hpp"

namespace wick::bench::cpu::z80 {

/// Executes the opcodes ED 40 to ED 7F.
template <typename Bus, FetchPath Path>
template <u32 Y, u32 Z>
WICK_Z80_INLINE void Instruction<Bus, Path>::execute_ed_40_to_7f() {
    if constexpr (Z == 0) {  // IN r,(C)
        get_cpu().memptr = wrap_address(get_cpu().get_pair(BC) + 1);
        const u32 value = read_port(get_cpu().get_pair(BC));
        alu.set_logic_flags(value);
        if constexpr (Y != memory_operand) get_register<Y>() = value;
    } else if constexpr (Z == 1) {  // OUT (C),r
        get_cpu().memptr = wrap_address(get_cpu().get_pair(BC) + 1);
        u32 value = 0;
        if constexpr (Y != memory_operand) value = get_register<Y>();
        write_port(get_cpu().get_pair(BC), value);
    } else if constexpr (Z == 2) {  // SBC HL,rr and ADC HL,rr
        const u32 left = get_cpu().get_pair(HL);
        get_cpu().memptr = wrap_address(left + 1);
        get_cpu().set_pair(HL, alu.add_or_subtract_with_carry16<Y % 2 == 0>(left, get_pair<Y / 2>()));
        idle_after_fetch(7);
    } else if constexpr (Z == 3) {
        move_pair<Y % 2 == 1, Y / 2>();
    } else if constexpr (Z == 4) {  // NEG
        alu.a = alu.subtract(0, alu.a, 0);
    } else if constexpr (Z == 5) {  // RETN, RETI
        get_cpu().iff1 = get_cpu().iff2;
        return_from_subroutine();
    } else if constexpr (Z == 6) {  // IM
        get_cpu().interrupt_mode = Y % 4 == 0 ? 0 : Y % 4 - 1;
    } else if constexpr (Y < 4) {
        move_i_or_r<Y>();
    } else if constexpr (Y < 6) {
        rotate_digits<Y == 5>();
    }
}

/// Executes LD I,A, LD R,A, LD A,I or LD A,R. Within a slice, `State::r` excludes the fetches counted in `clock`.
template <typename Bus, FetchPath Path>
template <u32 Y>
WICK_Z80_INLINE void Instruction<Bus, Path>::move_i_or_r() {
    idle_after_fetch(1);
    if constexpr (Y == 0) {
        get_cpu().i = alu.a;
    } else if constexpr (Y == 1) {
        get_cpu().r = State::advance_refresh(alu.a, -clock.get_fetch_count());
    } else {
        alu.load_from_i_or_r(Y == 2 ? get_cpu().i : State::advance_refresh(get_cpu().r, clock.get_fetch_count()),
                             get_cpu().iff2);
    }
}

/// Executes RLD or RRD.
template <typename Bus, FetchPath Path>
template <bool Left>
WICK_Z80_INLINE void Instruction<Bus, Path>::rotate_digits() {
    const u32 address = get_cpu().get_pair(HL);
    const u32 value = read_byte(address);
    run_internal_cycles(address, 4);
    write_byte(address, Left ? value << 4 | (alu.a & 15) : alu.a << 4 | value >> 4);
    alu.a = (alu.a & 0xF0) | (Left ? value >> 4 : value & 15);
    alu.set_logic_flags(alu.a);
    get_cpu().memptr = wrap_address(address + 1);
}

/// Adds `stride` to a register pair and returns its previous value.
template <typename Bus, FetchPath Path>
WICK_Z80_INLINE u32 Instruction<Bus, Path>::advance_pair(ByteRegister high, u32 stride) {
    const u32 value = get_cpu().get_pair(high);
    get_cpu().set_pair(high, value + stride);
    return value;
}

template <typename Bus, FetchPath Path>
WICK_Z80_INLINE u32 Instruction<Bus, Path>::copy_byte(u32 source, u32 destination) {
    const u32 value = read_byte(source);
    write_byte(destination, value);
    run_internal_cycles(destination, 2);
    return value;
}

/// Executes the iterations of LDIR or LDDR that another will certainly follow, so their flags need not be computed.
template <typename Bus, FetchPath Path>
template <u32 Stride>
WICK_Z80_INLINE void Instruction<Bus, Path>::run_copy_iterations() {
    constexpr u32 max_iteration_cycles = 21 + 9 * 7;  // nine of its cycles may be contended
    const u32 instruction_address = wrap_address(get_pc() - 2);
    if (Bus::is_observed || !bus.get_code_window().contains(instruction_address)) return;
    const std::size_t code_offset = bus.get_write_offset(instruction_address);
    u32 source = get_cpu().get_pair(HL), destination = get_cpu().get_pair(DE), remaining_count = get_cpu().get_pair(BC);
    while (remaining_count != 1 && clock.get_time() + max_iteration_cycles < Clock::deadline &&
           bus.get_write_offset(destination) - code_offset >= 2) {
        copy_byte(source, destination);
        run_internal_cycles(destination, 5);
        clock.count_fetch();
        clock.count_fetch();
        source = wrap_address(source + Stride);
        destination = wrap_address(destination + Stride);
        remaining_count = wrap_address(remaining_count - 1);
    }
    if (remaining_count != get_cpu().get_pair(BC)) get_cpu().memptr = get_pc() - 1;
    get_cpu().set_pair(HL, source);
    get_cpu().set_pair(DE, destination);
    get_cpu().set_pair(BC, remaining_count);
}

/// Executes LDI, CPI, INI or OUTI (`Operation` 0 to 3), or one of their decrementing and repeating forms.
template <typename Bus, FetchPath Path>
template <u32 Operation, u32 Stride, bool Repeats>
WICK_Z80_INLINE void Instruction<Bus, Path>::execute_block_instruction() {
    if constexpr (Operation == 0 && Repeats) run_copy_iterations<Stride>();
    u32 address = advance_pair(HL, Stride);  // becomes the last address on the bus
    bool continues = false;
    if constexpr (Operation == 0) {
        const u32 source = std::exchange(address, advance_pair(DE, Stride));
        const u32 value = copy_byte(source, address);
        continues = advance_pair(BC, 0xFFFF) != 1;
        alu.set_block_copy_flags(value, continues);
    } else if constexpr (Operation == 1) {
        const u32 value = read_byte(address);
        run_internal_cycles(address, 5);
        alu.set_block_compare_flags(value, advance_pair(BC, 0xFFFF) != 1);
        continues = (alu.f & (flag_pv | flag_z)) == flag_pv;
        get_cpu().memptr = wrap_address(get_cpu().memptr + Stride);
    } else if constexpr (Operation == 2) {
        idle_after_fetch(1);
        const u32 port = advance_pair(BC, 0xFF00);
        const u32 value = read_port(port);
        write_byte(address, value);
        get_cpu().memptr = wrap_address(port + Stride);
        alu.set_block_io_flags(value, (port + Stride) & 0xFF, get_register<B>());
        continues = get_register<B>() != 0;
    } else {
        idle_after_fetch(1);
        const u32 value = read_byte(address);
        advance_pair(BC, 0xFF00);
        address = get_cpu().get_pair(BC);
        write_port(address, value);
        get_cpu().memptr = wrap_address(address + Stride);
        alu.set_block_io_flags(value, get_register<L>(), get_register<B>());
        continues = get_register<B>() != 0;
    }
    if (!Repeats || !continues) return;
    run_internal_cycles(address, 5);
    set_pc(wrap_address(get_pc() - 2));
    get_cpu().memptr = wrap_address(get_pc() + 1);
    alu.set_repeat_flags(get_pc());
    if constexpr (Operation >= 2) alu.set_io_repeat_flags(get_register<B>());
}

}  // namespace wick::bench::cpu::z80
