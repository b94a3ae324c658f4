// The Z80's instructions as sequences of machine cycles. Those with the ED prefix are in ed_instructions.hpp.
#pragma once

#include <utility>

#include "bench/cpu/z80/alu.hpp"
#include "bench/cpu/z80/dispatch.hpp"
#include "bench/recording.hpp"

namespace wick::bench::cpu::z80 {

/// Returns whether `opcode`, after the ED prefix, is a block instruction.
constexpr bool is_block_opcode(u32 opcode) { return (opcode & 0xE4) == 0xA0; }

/// An instruction uses the `fast` path if its bytes are contiguous in host memory, have no wait states and do not wrap
/// at the end of the address space. They are then read relative to a CodeOrigin.
enum class FetchPath : u8 { fast, general };

/// Executes one instruction as machine cycles on a Bus (see core.hpp). It holds PC, A, F and the clock by value, so
/// that they stay in host registers. Opcodes are decoded as the bit fields xxyyyzzz, and `Index` is HL, IX or IY.
template <typename Bus, FetchPath Path>
struct Instruction {
    Bus bus;
    std::size_t pc;  ///< may be $10000 after an instruction that has no operand
    Clock clock;
    Alu alu;
    CodeOrigin origin;
    StepKind kind = StepKind::plain;
    bool ends_slice = false;
    bool has_jumped = false;

    template <u32 Opcode, ByteRegister Index>
    WICK_Z80_INLINE void execute_unprefixed() {
        constexpr u32 x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
        if constexpr (Opcode == 0x76) {
            get_cpu().is_halted = ends_slice = true;
        } else if constexpr (x == 0) {
            execute_opcodes_00_to_3f<y, z, Index>();
        } else if constexpr (x == 1 && y == memory_operand) {
            write_byte(compute_operand_address<Index>(), get_register<z>());
        } else if constexpr (x == 1) {
            get_register<y, z == memory_operand ? HL : Index>() = read_operand<z, Index>();
        } else if constexpr (x == 2) {
            alu.apply_to_accumulator<y>(read_operand<z, Index>());
        } else {
            execute_opcodes_c0_to_ff<y, z, Index>();
        }
    }

    template <u32 Opcode>
    WICK_Z80_INLINE void execute_cb() {
        constexpr u32 x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
        if constexpr (z == memory_operand) {
            apply_bit_operation_to_memory<x, y>(get_cpu().get_pair(HL));
        } else if constexpr (x == 1) {
            alu.test_bit(get_register<z>() & 1 << y, get_register<z>());
        } else {
            get_register<z>() = apply_bit_operation<x, y>(get_register<z>());
        }
    }

    /// Reads the rest of DD CB d op, stores the operand address in MEMPTR and returns op.
    template <ByteRegister Index>
    WICK_Z80_INLINE u32 fetch_indexed_cb_opcode() {
        get_cpu().memptr = add_displacement(get_cpu().get_pair(Index), read_immediate());
        const u32 opcode = read_immediate();
        idle_after_operand(2);
        return opcode;
    }

    /// Executes DD CB or FD CB. The result is also copied to the register in the opcode's z field.
    template <u32 Opcode>
    WICK_Z80_INLINE void execute_indexed_cb() {
        constexpr u32 x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
        [[maybe_unused]] const u32 result = apply_bit_operation_to_memory<x, y>(get_cpu().memptr);
        if constexpr (x != 1 && z != memory_operand) get_register<z>() = result;
    }

    template <u32 Opcode>
    WICK_Z80_INLINE void execute_ed() {
        constexpr u32 y = Opcode >> 3 & 7, z = Opcode & 7;
        if constexpr (Opcode >> 6 == 1) execute_ed_40_to_7f<y, z>();
        if constexpr (is_block_opcode(Opcode)) execute_block_instruction<z, y % 2 == 0 ? 1 : 0xFFFF, (y >= 6)>();
    }

    /// Enters the interrupt handler. The data bus holds $FF, so mode 0 executes RST $38 and mode 2 reads its vector at
    /// I * 256 + 255.
    WICK_Z80_INLINE void take_interrupt() {
        // The NMOS Z80 clears IFF2 before LD A,I has copied it.
        if (get_cpu().boundary == Boundary::after_iff2_read) alu.f &= ~flag_pv;
        get_cpu().iff1 = get_cpu().iff2 = get_cpu().is_halted = false;
        clock.count_fetch();
        clock.advance(3);
        push_word(get_pc());
        jump_to(get_cpu().interrupt_mode == 2 ? read_word(get_cpu().i << 8 | 0xFF) : 0x38);
        kind = StepKind::interrupt;
    }

    /// Returns the opcode at PC. Its handler calls `finish_fetch`, whose additions then merge with the handler's own.
    WICK_Z80_INLINE u32 begin_fetch() {
        return Path == FetchPath::fast ? bus.load_code_byte(origin + pc) : bus.fetch_opcode(get_pc(), clock);
    }
    WICK_Z80_INLINE void finish_fetch() {
        clock.count_fetch();
        increment_pc();
    }

    WICK_Z80_INLINE u32 get_pc() const { return static_cast<u32>(pc); }

private:
    /// The register number that encodes (HL).
    static constexpr u32 memory_operand = 6;

    WICK_Z80_INLINE State& get_cpu() const { return bus.get_cpu(); }
    WICK_Z80_INLINE static u32 wrap_address(u32 address) { return address & 0xFFFF; }
    WICK_Z80_INLINE static u32 add_displacement(u32 address, u32 displacement) {
        return wrap_address(address + static_cast<i8>(displacement));
    }
    WICK_Z80_INLINE void increment_pc() { pc = Path == FetchPath::fast ? pc + 1 : (pc + 1) & 0xFFFF; }

    // Machine cycles.

    WICK_Z80_INLINE u32 read_immediate() {
        const u32 value = Path == FetchPath::fast ? bus.load_code_byte(origin + pc) : bus.read_code(get_pc(), clock);
        clock.advance(3);
        increment_pc();
        return value;
    }

    WICK_Z80_INLINE u32 read_byte(u32 address) {
        const u32 value = bus.read_memory(address, clock);
        clock.advance(3);
        return value;
    }

    WICK_Z80_INLINE void write_byte(u32 address, u32 value) {
        bus.write_memory(address, static_cast<u8>(value), clock);
        clock.advance(3);
    }

    WICK_Z80_INLINE u32 read_port(u32 port) {
        const u32 value = bus.read_port(port, clock);
        clock.advance(4);
        return value;
    }

    WICK_Z80_INLINE void write_port(u32 port, u32 value) {
        bus.write_port(port, static_cast<u8>(value), clock);
        clock.advance(4);
    }

    /// Runs internal cycles, during which `address` stays on the bus.
    WICK_Z80_INLINE void run_internal_cycles(u32 address, u32 cycles) {
        bus.contend_internal_cycles(address, cycles, clock);
        clock.advance(cycles);
    }

    WICK_Z80_INLINE void idle_after_operand(u32 cycles) {
        if constexpr (Path == FetchPath::general) bus.contend_code_cycles(wrap_address(get_pc() - 1), cycles, clock);
        clock.advance(cycles);
    }

    /// Runs internal cycles after an opcode fetch, when the bus holds the refresh address, whose high byte is I.
    WICK_Z80_INLINE void idle_after_fetch(u32 cycles) {
        bus.contend_refresh_cycles(get_cpu().i, cycles, clock);
        clock.advance(cycles);
    }

    WICK_Z80_INLINE u32 read_immediate16() {
        const u32 low = read_immediate();
        return low | read_immediate() << 8;
    }

    WICK_Z80_INLINE u32 read_word(u32 address) {
        const u32 low = read_byte(address);
        return low | read_byte(wrap_address(address + 1)) << 8;
    }

    WICK_Z80_INLINE void push_word(u32 value) {
        const u32 sp = get_cpu().sp;
        get_cpu().sp = wrap_address(sp - 2);
        write_byte(wrap_address(sp - 1), value >> 8);
        write_byte(wrap_address(sp - 2), value);
    }

    WICK_Z80_INLINE u32 pop_word() { return read_word(std::exchange(get_cpu().sp, wrap_address(get_cpu().sp + 2))); }

    // Operands.

    template <u32 Number, ByteRegister Index = HL>
    WICK_Z80_INLINE u32& get_register() {
        static_assert(Number != memory_operand);
        if constexpr (Number == 7) {
            return alu.a;
        } else {
            return get_cpu().byte_registers[Number >= H ? Index + Number - H : Number];
        }
    }

    /// Returns the register pair `Number`: 0 to 3 are BC, DE, HL and SP.
    template <u32 Number, ByteRegister Index = HL>
    WICK_Z80_INLINE u32 get_pair() const {
        return Number == 3 ? get_cpu().sp : get_cpu().get_pair(Number == 2 ? Index : ByteRegister{Number * 2});
    }

    template <u32 Number, ByteRegister Index = HL>
    WICK_Z80_INLINE void set_pair(u32 value) {
        if constexpr (Number == 3) {
            get_cpu().sp = wrap_address(value);
        } else {
            get_cpu().set_pair(Number == 2 ? Index : ByteRegister{Number * 2}, value);
        }
    }

    WICK_Z80_INLINE u32 get_af() const { return alu.a << 8 | alu.f; }
    WICK_Z80_INLINE void set_af(u32 value) {
        alu.a = value >> 8;
        alu.f = value & 0xFF;
    }

    template <ByteRegister Index>
    WICK_Z80_INLINE u32 compute_operand_address() {
        if constexpr (Index == HL) {
            return get_cpu().get_pair(HL);
        } else {
            const u32 address = add_displacement(get_cpu().get_pair(Index), read_immediate());
            idle_after_operand(5);
            return get_cpu().memptr = address;
        }
    }

    template <u32 Number, ByteRegister Index>
    WICK_Z80_INLINE u32 read_operand() {
        if constexpr (Number == memory_operand) {
            return read_byte(compute_operand_address<Index>());
        } else {
            return get_register<Number, Index>();
        }
    }

    // Instructions.

    WICK_Z80_INLINE void set_pc(u32 address) {
        pc = address;
        has_jumped = true;
    }
    WICK_Z80_INLINE void jump_to(u32 address) { set_pc(get_cpu().memptr = address); }

    WICK_Z80_INLINE void jump_relative(bool is_taken) {
        const u32 displacement = read_immediate();
        if (!is_taken) return;
        idle_after_operand(5);
        jump_to(add_displacement(get_pc(), displacement));
    }

    WICK_Z80_INLINE void call_subroutine(u32 address) {
        push_word(get_pc());
        jump_to(address);
        kind = StepKind::call;
    }

    WICK_Z80_INLINE void call_immediate(bool is_taken) {
        const u32 address = get_cpu().memptr = read_immediate16();
        if (!is_taken) return;
        idle_after_operand(1);
        call_subroutine(address);
    }

    WICK_Z80_INLINE void return_from_subroutine() {
        jump_to(pop_word());
        kind = StepKind::subroutine_return;
    }

    /// Executes LD A,(address) or LD (address),A.
    template <bool Load>
    WICK_Z80_INLINE void move_accumulator(u32 address) {
        if constexpr (Load) {
            get_cpu().memptr = wrap_address(address + 1);
            alu.a = read_byte(address);
        } else {
            get_cpu().memptr = alu.a << 8 | ((address + 1) & 0xFF);
            write_byte(address, alu.a);
        }
    }

    /// Executes LD rr,(nn) or LD (nn),rr.
    template <bool Load, u32 Number, ByteRegister Index = HL>
    WICK_Z80_INLINE void move_pair() {
        const u32 address = read_immediate16();
        get_cpu().memptr = wrap_address(address + 1);
        if constexpr (Load) {
            set_pair<Number, Index>(read_word(address));
        } else {
            const u32 value = get_pair<Number, Index>();
            write_byte(address, value);
            write_byte(wrap_address(address + 1), value >> 8);
        }
    }

    template <u32 Y, u32 Z, ByteRegister Index>
    WICK_Z80_INLINE void execute_opcodes_00_to_3f() {
        constexpr u32 p = Y / 2;
        constexpr bool is_odd = Y % 2 == 1;
        if constexpr (Z == 0 && Y == 0) {         // NOP
        } else if constexpr (Z == 0 && Y == 1) {  // EX AF,AF'
            set_af(std::exchange(get_cpu().shadow_af, get_af()));
        } else if constexpr (Z == 0 && Y == 2) {  // DJNZ
            idle_after_fetch(1);
            jump_relative((get_register<B>() = (get_register<B>() - 1) & 0xFF) != 0);
        } else if constexpr (Z == 0) {  // JR
            jump_relative(Y == 3 || alu.is_condition_true<Y % 4>());
        } else if constexpr (Z == 1 && !is_odd) {  // LD rr,nn
            set_pair<p, Index>(read_immediate16());
        } else if constexpr (Z == 1) {  // ADD HL,rr
            const u32 left = get_cpu().get_pair(Index);
            get_cpu().memptr = wrap_address(left + 1);
            get_cpu().set_pair(Index, alu.add16(left, get_pair<p, Index>()));
            idle_after_fetch(7);
        } else if constexpr (Z == 2 && p == 2) {
            move_pair<is_odd, 2, Index>();
        } else if constexpr (Z == 2) {
            move_accumulator<is_odd>(p == 3 ? read_immediate16() : get_pair<p>());
        } else if constexpr (Z == 3) {  // INC rr, DEC rr
            set_pair<p, Index>(get_pair<p, Index>() + (is_odd ? 0xFFFF : 1));
            idle_after_fetch(2);
        } else if constexpr (Z < 6 && Y == memory_operand) {  // INC (HL), DEC (HL)
            const u32 address = compute_operand_address<Index>();
            write_byte(address, alu.increment_or_decrement<Z == 5>(read_for_update(address)));
        } else if constexpr (Z < 6) {  // INC r, DEC r
            get_register<Y, Index>() = alu.increment_or_decrement<Z == 5>(get_register<Y, Index>());
        } else if constexpr (Z == 6 && Y != memory_operand) {  // LD r,n
            get_register<Y, Index>() = read_immediate();
        } else if constexpr (Z == 6 && Index == HL) {  // LD (HL),n
            write_byte(get_cpu().get_pair(HL), read_immediate());
        } else if constexpr (Z == 6) {  // LD (IX+d),n reads n while it adds d
            const u32 address = get_cpu().memptr = add_displacement(get_cpu().get_pair(Index), read_immediate());
            const u32 value = read_immediate();
            idle_after_operand(2);
            write_byte(address, value);
        } else {
            alu.adjust_accumulator<Y>(Index == HL ? get_cpu().q : 0);
        }
    }

    template <u32 Y, u32 Z, ByteRegister Index>
    WICK_Z80_INLINE void execute_opcodes_c0_to_ff() {
        constexpr u32 p = Y / 2;
        if constexpr (Z == 0) {  // RET cc
            idle_after_fetch(1);
            if (alu.is_condition_true<Y>()) return_from_subroutine();
        } else if constexpr (Z == 1 && Y == 6) {  // POP AF
            set_af(pop_word());
        } else if constexpr (Z == 1 && Y % 2 == 0) {  // POP rr
            set_pair<p, Index>(pop_word());
        } else if constexpr (Z == 1 && Y == 1) {
            return_from_subroutine();
        } else if constexpr (Z == 1 && Y == 3) {  // EXX
#pragma GCC unroll 6
            for (u32 register_index = B; register_index <= L; ++register_index)
                std::swap(get_cpu().byte_registers[register_index], get_cpu().shadow_registers[register_index]);
        } else if constexpr (Z == 1 && Y == 5) {  // JP (HL)
            set_pc(get_cpu().get_pair(Index));
        } else if constexpr (Z == 1) {  // LD SP,HL
            get_cpu().sp = get_cpu().get_pair(Index);
            idle_after_fetch(2);
        } else if constexpr (Z == 2) {  // JP cc,nn
            const u32 address = get_cpu().memptr = read_immediate16();
            if (alu.is_condition_true<Y>()) set_pc(address);
        } else if constexpr (Z == 3) {
            execute_miscellaneous<Y, Index>();
        } else if constexpr (Z == 4) {
            call_immediate(alu.is_condition_true<Y>());
        } else if constexpr (Z == 5 && Y % 2 == 0) {  // PUSH
            idle_after_fetch(1);
            push_word(p == 3 ? get_af() : get_pair<p, Index>());
        } else if constexpr (Z == 5) {
            call_immediate(true);
        } else if constexpr (Z == 6) {
            alu.apply_to_accumulator<Y>(read_immediate());
        } else {  // RST
            idle_after_fetch(1);
            call_subroutine(Y * 8);
        }
    }

    template <u32 Y, ByteRegister Index>
    WICK_Z80_INLINE void execute_miscellaneous() {
        if constexpr (Y == 0) {  // JP nn
            jump_to(read_immediate16());
        } else if constexpr (Y == 2) {  // OUT (n),A
            const u32 low = read_immediate();
            get_cpu().memptr = alu.a << 8 | ((low + 1) & 0xFF);
            write_port(alu.a << 8 | low, alu.a);
        } else if constexpr (Y == 3) {  // IN A,(n)
            const u32 port = alu.a << 8 | read_immediate();
            get_cpu().memptr = wrap_address(port + 1);
            alu.a = read_port(port);
        } else if constexpr (Y == 4) {  // EX (SP),HL
            const u32 sp = get_cpu().sp;
            get_cpu().memptr = read_word(sp);
            run_internal_cycles(wrap_address(sp + 1), 1);
            write_byte(wrap_address(sp + 1), get_register<H, Index>());
            write_byte(sp, get_register<L, Index>());
            run_internal_cycles(sp, 2);
            get_cpu().set_pair(Index, get_cpu().memptr);
        } else if constexpr (Y == 5) {  // EX DE,HL
            std::swap(get_register<D>(), get_register<H>());
            std::swap(get_register<E>(), get_register<L>());
        } else if constexpr (Y == 6) {  // DI
            get_cpu().iff1 = get_cpu().iff2 = false;
        } else {  // EI
            get_cpu().iff1 = get_cpu().iff2 = true;
            ends_slice = bus.is_interrupt_requested(clock);
        }
    }

    WICK_Z80_INLINE u32 read_for_update(u32 address) {
        const u32 value = read_byte(address);
        run_internal_cycles(address, 1);
        return value;
    }

    /// Returns the result of a shift (X = 0), RES (X = 2) or SET (X = 3).
    template <u32 X, u32 Y>
    WICK_Z80_INLINE u32 apply_bit_operation(u32 value) {
        if constexpr (X == 0) return alu.shift_value<Y>(value);
        return X == 2 ? value & ~(1U << Y) : value | 1U << Y;
    }

    template <u32 X, u32 Y>
    WICK_Z80_INLINE u32 apply_bit_operation_to_memory(u32 address) {
        u32 value = read_for_update(address);
        if constexpr (X == 1) {
            alu.test_bit(value & 1 << Y, get_cpu().memptr >> 8);
        } else {
            value = apply_bit_operation<X, Y>(value);
            write_byte(address, value);
        }
        return value;
    }

    // Defined in ed_instructions.hpp.

    template <u32 Y, u32 Z>
    WICK_Z80_INLINE void execute_ed_40_to_7f();
    template <u32 Y>
    WICK_Z80_INLINE void move_i_or_r();
    template <bool Left>
    WICK_Z80_INLINE void rotate_digits();
    WICK_Z80_INLINE u32 advance_pair(ByteRegister high, u32 stride);
    WICK_Z80_INLINE u32 copy_byte(u32 source, u32 destination);
    template <u32 Stride>
    WICK_Z80_INLINE void run_copy_iterations();
    template <u32 Operation, u32 Stride, bool Repeats>
    WICK_Z80_INLINE void execute_block_instruction();
};

}  // namespace wick::bench::cpu::z80
