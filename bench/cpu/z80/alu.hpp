// The Z80's arithmetic and flag logic, including the undocumented flags X (bit 3) and Y (bit 5).
#pragma once

#include <bit>

#include "bench/cpu/z80/state.hpp"

namespace wick::bench::cpu::z80 {

constexpr u32 flag_c = 0x01, flag_n = 0x02, flag_pv = 0x04, flag_x = 0x08;
constexpr u32 flag_h = 0x10, flag_y = 0x20, flag_z = 0x40, flag_s = 0x80;
constexpr u32 flags_xy = flag_x | flag_y;
constexpr u32 flags_szp = flag_s | flag_z | flag_pv;

struct FlagTables {
    std::array<u8, 256> result{};       ///< S, Z, X and Y of a value
    std::array<u8, 256> logic{};        ///< S, Z, X, Y and the parity of a value
    std::array<u8, 256> incremented{};  ///< every flag except C, indexed by the result
    std::array<u8, 256> decremented{};
    std::array<u8, 512> carries{};  ///< H, V and C, indexed by the carry bits: operand ^ operand ^ result

    constexpr FlagTables() {
        for (u32 value = 0; value < 256; ++value) {
            const u32 flags = (value & (flag_s | flags_xy)) | (value == 0 ? flag_z : 0);
            result[value] = static_cast<u8>(flags);
            logic[value] = static_cast<u8>(flags | (std::popcount(value) % 2 == 0 ? flag_pv : 0));
            incremented[value] =
                static_cast<u8>(flags | (value % 16 == 0 ? flag_h : 0) | (value == 0x80 ? flag_pv : 0));
            decremented[value] =
                static_cast<u8>(flags | flag_n | (value % 16 == 15 ? flag_h : 0) | (value == 0x7F ? flag_pv : 0));
        }
        for (u32 bits = 0; bits < 512; ++bits) {
            const bool overflow = ((bits >> 7 ^ bits >> 8) & 1) != 0;
            carries[bits] = static_cast<u8>((bits & flag_h) | (overflow ? flag_pv : 0) | bits >> 8);
        }
    }
};
inline constexpr FlagTables flag_tables;

/// Holds A and F, and implements every operation that sets flags. The undocumented flags match Zilog's NMOS Z80.
struct Alu {
    u32 a;
    u32 f;
    bool has_set_flags = false;

    WICK_Z80_INLINE void set_flags(u32 flags) {
        f = flags;
        has_set_flags = true;
    }
    WICK_Z80_INLINE u8 get_q() const { return has_set_flags ? static_cast<u8>(f) : 0; }
    WICK_Z80_INLINE u32 get_carry() const { return f & flag_c; }

    /// Evaluates `Condition`: 0 to 7 are NZ, Z, NC, C, PO, PE, P and M.
    template <u32 Condition>
    WICK_Z80_INLINE bool is_condition_true() const {
        constexpr u32 flag = std::array{flag_z, flag_c, flag_pv, flag_s}[Condition / 2];
        return ((f & flag) != 0) == (Condition % 2 == 1);
    }

    WICK_Z80_INLINE u32 add(u32 left, u32 right, u32 carry_in) {
        const u32 sum = left + right + carry_in;
        set_flags(flag_tables.result[sum & 0xFF] | flag_tables.carries[left ^ right ^ sum]);
        return sum & 0xFF;
    }

    WICK_Z80_INLINE u32 subtract(u32 left, u32 right, u32 borrow) {
        const u32 difference = (left - right - borrow) & 0x1FF;
        set_flags(flag_tables.result[difference & 0xFF] | flag_tables.carries[left ^ right ^ difference] | flag_n);
        return difference & 0xFF;
    }

    /// Applies `Operation` to A and `value`: 0 to 7 are ADD, ADC, SUB, SBC, AND, XOR, OR and CP.
    template <u32 Operation>
    WICK_Z80_INLINE void apply_to_accumulator(u32 value) {
        if constexpr (Operation < 2) {
            a = add(a, value, Operation == 1 ? get_carry() : 0);
        } else if constexpr (Operation < 4) {
            a = subtract(a, value, Operation == 3 ? get_carry() : 0);
        } else if constexpr (Operation < 7) {
            a = Operation == 4 ? a & value : Operation == 5 ? a ^ value : a | value;
            set_flags(flag_tables.logic[a] | (Operation == 4 ? flag_h : 0));
        } else {
            subtract(a, value, 0);
            set_flags((f & ~flags_xy) | (value & flags_xy));
        }
    }

    /// Returns the result of an 8-bit INC or DEC.
    template <bool Decrement>
    WICK_Z80_INLINE u32 increment_or_decrement(u32 value) {
        value = (Decrement ? value - 1 : value + 1) & 0xFF;
        set_flags(get_carry() | (Decrement ? flag_tables.decremented : flag_tables.incremented)[value]);
        return value;
    }

    WICK_Z80_INLINE u32 add16(u32 left, u32 right) {
        const u32 sum = left + right;
        set_flags((f & flags_szp) | (sum >> 8 & flags_xy) | ((left ^ right ^ sum) >> 8 & flag_h) | sum >> 16);
        return sum;
    }

    /// Returns the result of ADC HL or SBC HL.
    template <bool Subtract>
    WICK_Z80_INLINE u32 add_or_subtract_with_carry16(u32 left, u32 right) {
        const u32 result = (Subtract ? left - right - get_carry() : left + right + get_carry()) & 0x1FFFF;
        set_flags((result >> 8 & (flag_s | flags_xy)) | ((result & 0xFFFF) == 0 ? flag_z : 0) |
                  flag_tables.carries[(left ^ right ^ result) >> 8] | (Subtract ? flag_n : 0));
        return result;
    }

    /// Applies `Operation` to `value`: 0 to 7 are RLC, RRC, RL, RR, SLA, SRA, SLL and SRL.
    template <u32 Operation>
    WICK_Z80_INLINE u32 shift_value(u32 value) {
        const u32 result = compute_shift<Operation>(value);
        set_flags(flag_tables.logic[result] | get_shifted_out_bit<Operation>(value));
        return result;
    }

    /// Executes `Operation`: 0 to 7 are RLCA, RRCA, RLA, RRA, DAA, CPL, SCF and CCF.
    template <u32 Operation>
    WICK_Z80_INLINE void adjust_accumulator(u32 last_q) {
        if constexpr (Operation < 4) {
            const u32 shifted_out_bit = get_shifted_out_bit<Operation>(a);
            a = compute_shift<Operation>(a);
            set_flags((f & flags_szp) | (a & flags_xy) | shifted_out_bit);
        } else if constexpr (Operation == 4) {
            adjust_decimal();
        } else if constexpr (Operation == 5) {
            a ^= 0xFF;
            set_flags((f & (flags_szp | flag_c)) | (a & flags_xy) | flag_h | flag_n);
        } else {
            // X and Y are ORed with their old values, unless the last instruction set F (Patrik Rak, 2012).
            const u32 carries = Operation == 7 && get_carry() != 0 ? flag_h : flag_c;
            set_flags((f & flags_szp) | (((last_q ^ f) | a) & flags_xy) | carries);
        }
    }

    /// Sets the flags of BIT. X and Y are copied from `xy_source`: the tested register, or the high byte of MEMPTR.
    WICK_Z80_INLINE void test_bit(u32 masked, u32 xy_source) {
        set_flags(get_carry() | flag_h | (flag_tables.logic[masked] & flags_szp) | (xy_source & flags_xy));
    }

    /// Sets the flags of IN r,(C), RLD and RRD.
    WICK_Z80_INLINE void set_logic_flags(u32 value) { set_flags(get_carry() | flag_tables.logic[value]); }

    /// Executes LD A,I or LD A,R.
    WICK_Z80_INLINE void load_from_i_or_r(u32 value, bool iff2) {
        a = value;
        set_flags(get_carry() | flag_tables.result[a] | (iff2 ? flag_pv : 0));
    }

    WICK_Z80_INLINE void set_block_copy_flags(u32 value, bool has_remaining_count) {
        set_flags((f & (flag_s | flag_z | flag_c)) | compute_block_xy(a + value) | (has_remaining_count ? flag_pv : 0));
    }

    WICK_Z80_INLINE void set_block_compare_flags(u32 value, bool has_remaining_count) {
        const u32 old_carry = get_carry();
        const u32 difference = subtract(a, value, 0);
        set_flags((f & (flag_s | flag_z | flag_h | flag_n)) | old_carry | compute_block_xy(difference - (f >> 4 & 1)) |
                  (has_remaining_count ? flag_pv : 0));
    }

    /// Sets the flags of block I/O. `addend` is L for OUTI and OUTD, C + 1 for INI, and C - 1 for IND.
    WICK_Z80_INLINE void set_block_io_flags(u32 value, u32 addend, u32 b) {
        const u32 sum = value + addend;
        set_flags(flag_tables.result[b] | (value >> 6 & flag_n) | (sum > 0xFF ? flag_h | flag_c : 0) |
                  (flag_tables.logic[(sum & 7) ^ b] & flag_pv));
    }

    /// Sets the flags that the repeat cycles of a block instruction change (David Banks, 2018).
    WICK_Z80_INLINE void set_repeat_flags(u32 pc) { set_flags((f & ~flags_xy) | (pc >> 8 & flags_xy)); }

    WICK_Z80_INLINE void set_io_repeat_flags(u32 b) {
        const u32 adjusted_b = get_carry() == 0 ? b : (f & flag_n) != 0 ? b - 1 : b + 1;
        set_flags(((f & ~flag_h) | ((b ^ adjusted_b) & flag_h)) ^ (~flag_tables.logic[adjusted_b & 7] & flag_pv));
    }

private:
    WICK_Z80_INLINE static u32 compute_block_xy(u32 value) { return (value & flag_x) | (value << 4 & flag_y); }

    template <u32 Operation>
    WICK_Z80_INLINE static u32 get_shifted_out_bit(u32 value) {
        return Operation % 2 == 0 ? value >> 7 : value & 1;
    }

    template <u32 Operation>
    WICK_Z80_INLINE u32 compute_shift(u32 value) const {
        const u32 shifted_in_bit = Operation < 2    ? get_shifted_out_bit<Operation>(value)
                                   : Operation < 4  ? get_carry()
                                   : Operation == 5 ? value >> 7
                                                    : u32{Operation == 6};
        return Operation % 2 == 0 ? (value << 1 & 0xFF) | shifted_in_bit : value >> 1 | shifted_in_bit << 7;
    }

    WICK_Z80_INLINE void adjust_decimal() {
        const bool needs_high_correction = get_carry() != 0 || a > 0x99;
        const u32 correction = (needs_high_correction ? 0x60 : 0) | ((f & flag_h) != 0 || a % 16 > 9 ? 0x06 : 0);
        const u32 result = ((f & flag_n) != 0 ? a - correction : a + correction) & 0xFF;
        set_flags(flag_tables.logic[result] | (f & flag_n) | ((a ^ result) & flag_h) |
                  (needs_high_correction ? flag_c : 0));
        a = result;
    }
};

}  // namespace wick::bench::cpu::z80
