// The 68000's ALU: results, condition codes and data-dependent cycle counts. The bits above `size` are ignored in an
// operand, and are zero in a result.
#pragma once

#include <algorithm>
#include <type_traits>

#include "bench/cpu/m68k/state.hpp"

namespace wick::bench::cpu::m68k {

enum class Operation : u8 { add, sub, cmp, bit_and, bit_or, eor, addx, subx, abcd, sbcd };
enum class Unary : u8 { negx, clr, neg, bit_not, nbcd };
enum class Shift : u8 { asr, asl, lsr, lsl, roxr, roxl, ror, rol };
enum class Condition : u8 { t, f, hi, ls, cc, cs, ne, eq, vc, vs, pl, mi, ge, lt, gt, le };

constexpr bool is_condition_true(Condition condition, const Flags& flags) {
    switch (condition) {
    case Condition::t: return true;
    case Condition::f: return false;
    case Condition::hi: return !flags.carry && !flags.is_zero();
    case Condition::ls: return flags.carry || flags.is_zero();
    case Condition::cc: return !flags.carry;
    case Condition::cs: return flags.carry;
    case Condition::ne: return !flags.is_zero();
    case Condition::eq: return flags.is_zero();
    case Condition::vc: return !flags.overflow;
    case Condition::vs: return flags.overflow;
    case Condition::pl: return !flags.is_negative();
    case Condition::mi: return flags.is_negative();
    case Condition::ge: return flags.is_negative() == flags.overflow;
    case Condition::lt: return flags.is_negative() != flags.overflow;
    case Condition::gt: return flags.is_negative() == flags.overflow && !flags.is_zero();
    default: return flags.is_negative() != flags.overflow || flags.is_zero();
    }
}

/// Sets the flags as MOVE does, and returns `value` truncated to `size`.
constexpr u32 set_logic_flags(Flags& flags, Size size, u32 value) {
    flags.result = sign_extend(size, value);
    flags.overflow = flags.carry = false;
    return value & get_mask(size);
}

/// Adds or subtracts in the host's type of the operand size, so that the host computes the carry and overflow.
template <bool Subtract, typename Unsigned>
u32 add_or_subtract(Flags& flags, Unsigned left, Unsigned right) {
    using Signed = std::make_signed_t<Unsigned>;
    const auto signed_left = static_cast<Signed>(left), signed_right = static_cast<Signed>(right);
    Signed signed_result = 0;
    flags.overflow = Subtract ? __builtin_sub_overflow(signed_left, signed_right, &signed_result)
                              : __builtin_add_overflow(signed_left, signed_right, &signed_result);
    const auto result = static_cast<Unsigned>(signed_result);
    flags.carry = Subtract ? left < right : result < left;
    flags.result = signed_result;  // NOLINT(bugprone-signed-char-misuse): the sign extension is intended
    return result;
}

template <bool Subtract>
u32 add_or_subtract(Flags& flags, Size size, u32 left, u32 right) {
    if (size == Size::byte) return add_or_subtract<Subtract>(flags, static_cast<u8>(left), static_cast<u8>(right));
    if (size == Size::word) return add_or_subtract<Subtract>(flags, static_cast<u16>(left), static_cast<u16>(right));
    return add_or_subtract<Subtract>(flags, left, right);
}

/// Sets the flags for one step of a multi-precision operation, which can clear Z but not set it.
constexpr u32 set_extended_flags(Flags& flags, Size size, u32 result, bool carry, bool overflow) {
    flags.set_negative_and_zero(sign_extend(size, result) < 0, flags.is_zero() && (result & get_mask(size)) == 0);
    flags.carry = flags.extend = carry;
    flags.overflow = overflow;
    return result & get_mask(size);
}

constexpr u32 add_extended(Flags& flags, Size size, u32 left, u32 right) {
    const u64 sum = u64{left & get_mask(size)} + (right & get_mask(size)) + flags.extend;
    const auto result = static_cast<u32>(sum);
    return set_extended_flags(flags, size, result, sum > get_mask(size),
                              sign_extend(size, (left ^ result) & (right ^ result)) < 0);
}

constexpr u32 subtract_extended(Flags& flags, Size size, u32 left, u32 right) {
    const i64 difference = i64{left & get_mask(size)} - (right & get_mask(size)) - flags.extend;
    const auto result = static_cast<u32>(difference);
    return set_extended_flags(flags, size, result, difference < 0,
                              sign_extend(size, (left ^ right) & (left ^ result)) < 0);
}

// A BCD operation is a binary operation followed by a correction. The undefined V flag is the correction's overflow.
constexpr u32 add_decimal(Flags& flags, u32 left, u32 right) {
    const u32 binary = (left & 0xFF) + (right & 0xFF) + flags.extend;
    const bool half_carry = (left & 15) + (right & 15) + flags.extend > 9;
    const bool carry = binary > 0x99;
    const u32 result = binary + (half_carry ? 6 : 0) + (carry ? 0x60 : 0);
    return set_extended_flags(flags, Size::byte, result, carry, (~binary & result & 0x80) != 0);
}

constexpr u32 subtract_decimal(Flags& flags, u32 left, u32 right) {
    const u32 binary = (left & 0xFF) - (right & 0xFF) - flags.extend;
    const bool half_borrow = (left & 15) < (right & 15) + flags.extend;
    const u32 result = binary - (half_borrow ? 6 : 0) - (binary > 0xFF ? 0x60 : 0);
    return set_extended_flags(flags, Size::byte, result, result > 0xFF, (binary & ~result & 0x80) != 0);
}

template <Operation Op>
u32 apply_operation(Flags& flags, Size size, u32 destination, u32 source) {
    if constexpr (Op == Operation::add || Op == Operation::sub || Op == Operation::cmp) {
        const u32 result = add_or_subtract<Op != Operation::add>(flags, size, destination, source);
        if (Op != Operation::cmp) flags.extend = flags.carry;
        return result;
    }
    if constexpr (Op == Operation::bit_and) return set_logic_flags(flags, size, destination & source);
    if constexpr (Op == Operation::bit_or) return set_logic_flags(flags, size, destination | source);
    if constexpr (Op == Operation::eor) return set_logic_flags(flags, size, destination ^ source);
    if constexpr (Op == Operation::addx) return add_extended(flags, size, destination, source);
    if constexpr (Op == Operation::subx) return subtract_extended(flags, size, destination, source);
    if constexpr (Op == Operation::abcd) return add_decimal(flags, destination, source);
    if constexpr (Op == Operation::sbcd) return subtract_decimal(flags, destination, source);
}

template <Unary Op>
u32 apply_operation(Flags& flags, Size size, u32 value) {
    if constexpr (Op == Unary::negx) return apply_operation<Operation::subx>(flags, size, 0, value);
    if constexpr (Op == Unary::clr) return set_logic_flags(flags, size, 0);
    if constexpr (Op == Unary::neg) return apply_operation<Operation::sub>(flags, size, 0, value);
    if constexpr (Op == Unary::bit_not) return set_logic_flags(flags, size, ~value);
    if constexpr (Op == Unary::nbcd) return apply_operation<Operation::sbcd>(flags, size, 0, value);
}

/// Rotates a value that is `bits` wide, at most 33, by `count`.
constexpr u64 rotate_left(u64 value, u32 bits, u32 count) {
    return (value << count | value >> (bits - count)) & ((u64{1} << bits) - 1);
}

/// Shifts or rotates `operand` by `count`, which is at most 63.
template <Shift Kind>
u32 shift_value(Flags& flags, Size size, u32 operand, u32 count) {
    const u32 bits = get_bit_count(size);
    const u64 value = operand & get_mask(size);
    const i64 signed_value = sign_extend(size, operand);
    u64 result = 0;
    u64 carry = 0;
    if constexpr (Kind == Shift::asl || Kind == Shift::lsl) {
        result = value << count;
        carry = result >> bits;
    } else if constexpr (Kind == Shift::lsr) {
        result = value >> count;
        carry = value << 1 >> count;
    } else if constexpr (Kind == Shift::asr) {
        result = signed_value >> count;
        carry = signed_value << 1 >> count;
    } else if constexpr (Kind == Shift::rol || Kind == Shift::ror) {
        result = rotate_left(value, bits, (Kind == Shift::rol ? count : 0 - count) % bits);
        if (count != 0) carry = Kind == Shift::rol ? result : result >> (bits - 1);
    } else {
        const u32 rotate_count = count % (bits + 1);
        result = rotate_left(u64{flags.extend} << bits | value, bits + 1,
                             Kind == Shift::roxl ? rotate_count : bits + 1 - rotate_count);
        carry = result >> bits;
    }
    const u32 truncated = set_logic_flags(flags, size, static_cast<u32>(result));
    flags.carry = (carry & 1) != 0;
    if (Kind != Shift::rol && Kind != Shift::ror && count != 0) flags.extend = flags.carry;
    // The sign changed during the shift if the inverse shift does not restore the operand.
    if (Kind == Shift::asl) flags.overflow = i64{sign_extend(size, truncated)} >> count != signed_value;
    return truncated;
}

/// Counts the set bits of the 16-bit `word`. std::popcount would be a library call on baseline x86-64.
constexpr u32 count_set_bits(u32 word) {
    word -= word >> 1 & 0x5555;
    word = (word & 0x3333) + (word >> 2 & 0x3333);
    word = (word + (word >> 4)) & 0x0F0F;
    return (word + (word >> 8)) & 0x1F;
}

/// A result and the internal cycles that it took.
struct TimedResult {
    u32 value;
    u32 cycles;
};

constexpr TimedResult multiply_unsigned(Flags& flags, u32 destination, u32 source) {
    return {set_logic_flags(flags, Size::longword, (destination & 0xFFFF) * (source & 0xFFFF)),
            34 + 2 * count_set_bits(source & 0xFFFF)};
}

/// Executes MULS. Booth's algorithm adds or subtracts once for each pair of adjacent bits of `source` that differ.
constexpr TimedResult multiply_signed(Flags& flags, u32 destination, u32 source) {
    const i32 product = sign_extend(Size::word, destination) * sign_extend(Size::word, source);
    return {set_logic_flags(flags, Size::longword, product), 34 + 2 * count_set_bits((source ^ source << 1) & 0xFFFF)};
}

constexpr u32 set_division_overflow(Flags& flags, u32 dividend) {
    flags.set_negative_and_zero(true, false);
    flags.overflow = true;
    flags.carry = false;
    return dividend;
}

/// Executes DIVU; `source` must not be zero. The microcode computes one quotient bit per step. Each of the first 15
/// takes 4 cycles if the remainder's top bit was shifted out, otherwise 6 if the subtraction succeeds and 8 if not.
constexpr TimedResult divide_unsigned(Flags& flags, u32 dividend, u32 source) {
    const u32 divisor = source & 0xFFFF;
    if (dividend >> 16 >= divisor) return {set_division_overflow(flags, dividend), 6};
    const u32 quotient = dividend / divisor;
    u32 cycles = 132 - 2 * count_set_bits(quotient >> 1);
    if (divisor > 0x8000) {
        for (u32 bit = 16; bit > 1; --bit) cycles -= 2 * (((dividend >> bit) - (quotient >> bit) * divisor) >> 15);
    }
    return {dividend % divisor << 16 | set_logic_flags(flags, Size::word, quotient), cycles};
}

/// Executes DIVS by dividing the magnitudes. Only an overflow of that unsigned division ends the instruction early.
constexpr TimedResult divide_signed(Flags& flags, u32 dividend, u32 source) {
    const i32 divisor = sign_extend(Size::word, source);
    const bool is_negative = static_cast<i32>(dividend) < 0;
    const u32 magnitude = is_negative ? 0 - dividend : dividend;
    const u32 divisor_magnitude = std::max(divisor, -divisor);
    if (magnitude >> 16 >= divisor_magnitude) return {set_division_overflow(flags, dividend), is_negative ? 14U : 12U};
    const u32 sign_cycles = divisor < 0 ? 2 + 2 * is_negative : 6 * is_negative;
    const u32 cycles = 146 + sign_cycles - 2 * count_set_bits(magnitude / divisor_magnitude >> 1);
    const u32 quotient =
        is_negative != (divisor < 0) ? 0 - magnitude / divisor_magnitude : magnitude / divisor_magnitude;
    if (sign_extend(Size::word, quotient) != static_cast<i32>(quotient))
        return {set_division_overflow(flags, dividend), cycles};
    const u32 remainder = is_negative ? 0 - magnitude % divisor_magnitude : magnitude % divisor_magnitude;
    return {remainder << 16 | set_logic_flags(flags, Size::word, quotient), cycles};
}

}  // namespace wick::bench::cpu::m68k
