#include "bench/firmware/spectrum/number.hpp"

#include <bit>
#include <cstdlib>
#include <utility>

namespace wick::bench::firmware::spectrum {
namespace {

constexpr int exponent_bias = 128, mantissa_bit_count = 32;
constexpr u64 mantissa_top_bit = u64{1} << 31;
constexpr i32 max_integer_form = 0xFFFF;

/// The value `mantissa` * 2 ^ (`exponent` - 160).
struct UnpackedNumber {
    int exponent = 0;
    u64 mantissa = 0;
    bool is_negative = false;

    i64 get_signed_mantissa() const { return is_negative ? -static_cast<i64>(mantissa) : static_cast<i64>(mantissa); }
};

i32 get_integer(Number number) { return load_le16(&number.bytes[2]) - (number.is_negative() ? 0x10000 : 0); }

UnpackedNumber unpack_number(Number number) {
    if (!number.is_integer_form())
        return {number.bytes[0], load_be32(&number.bytes[1]) | mantissa_top_bit, number.is_negative()};
    const auto magnitude = static_cast<u32>(std::abs(get_integer(number)));
    if (magnitude == 0) return {};
    const int shift = std::countl_zero(magnitude);
    return {exponent_bias + mantissa_bit_count - shift, magnitude << shift, number.is_negative()};
}

/// Normalises `number`, and rounds its magnitude half up.
std::optional<Number> pack_number(UnpackedNumber number) {
    if (number.mantissa == 0) return Number();
    // A second iteration is needed if rounding carries into a 33rd bit.
    while (const int excess = static_cast<int>(std::bit_width(number.mantissa)) - mantissa_bit_count) {
        number.mantissa = excess < 0 ? number.mantissa << -excess : ((number.mantissa >> (excess - 1)) + 1) >> 1;
        number.exponent += excess;
    }
    if (number.exponent > 0xFF) return std::nullopt;
    if (number.exponent < 0) return Number();
    if (number.exponent == 0) number = {1, mantissa_top_bit, number.is_negative};
    const u64 stored = number.mantissa ^ (number.is_negative ? 0 : mantissa_top_bit);
    return Number{{static_cast<u8>(number.exponent), static_cast<u8>(stored >> 24), static_cast<u8>(stored >> 16),
                   static_cast<u8>(stored >> 8), static_cast<u8>(stored)}};
}

/// Shifts `value` right by `count` bits, and rounds half towards positive infinity.
i64 shift_rounding(i64 value, int count) {
    if (count > mantissa_bit_count) return 0;
    return count == 0 ? value : ((value >> (count - 1)) + 1) >> 1;
}

}  // namespace

Number Number::from_integer(i32 value) {
    return {{0, static_cast<u8>(value < 0 ? 0xFF : 0), static_cast<u8>(value), static_cast<u8>(value >> 8), 0}};
}

Number negate_number(Number number) {
    if (number.is_integer_form()) return Number::from_integer(-get_integer(number));
    number.bytes[1] ^= 0x80;
    return number;
}

Number to_floating_form(Number number) { return pack_number(unpack_number(number)).value_or(number); }

Number truncate_number(Number number) {
    if (number.is_integer_form()) return number;
    UnpackedNumber unpacked = unpack_number(number);
    const int fraction_bit_count = exponent_bias + mantissa_bit_count - unpacked.exponent;
    if (fraction_bit_count <= 0) return number;
    if (fraction_bit_count >= mantissa_bit_count) return {};
    unpacked.mantissa >>= fraction_bit_count;
    if (unpacked.mantissa <= max_integer_form)
        return Number::from_integer(static_cast<i32>(unpacked.get_signed_mantissa()));
    unpacked.exponent += fraction_bit_count;
    return pack_number(unpacked).value_or(number);
}

std::optional<Number> add_numbers(Number left, Number right) {
    if (left.is_integer_form() && right.is_integer_form()) {
        const i32 sum = get_integer(left) + get_integer(right);
        if (std::abs(sum) <= max_integer_form) return Number::from_integer(sum);
    }
    UnpackedNumber larger = unpack_number(left), smaller = unpack_number(right);
    if (larger.exponent < smaller.exponent) std::swap(larger, smaller);
    i64 sum = larger.get_signed_mantissa() +
              shift_rounding(smaller.get_signed_mantissa(), larger.exponent - smaller.exponent);
    const int carry = sum >> mantissa_bit_count > 0 || sum >> mantissa_bit_count < -1 ? 1 : 0;
    sum = shift_rounding(sum, carry);
    return pack_number({larger.exponent + carry, static_cast<u64>(std::abs(sum)), sum < 0});
}

std::optional<Number> multiply_numbers(Number left, Number right) {
    if (left.is_integer_form() && right.is_integer_form()) {
        const i64 product = i64{get_integer(left)} * get_integer(right);
        if (std::abs(product) <= max_integer_form) return Number::from_integer(static_cast<i32>(product));
    }
    const UnpackedNumber x = unpack_number(left), y = unpack_number(right);
    return pack_number({x.exponent + y.exponent - exponent_bias - mantissa_bit_count, x.mantissa * y.mantissa,
                        x.is_negative != y.is_negative});
}

std::optional<Number> divide_numbers(Number left, Number right) {
    const UnpackedNumber x = unpack_number(left), y = unpack_number(right);
    if (y.mantissa == 0) return std::nullopt;
    // The ROM computes 33 bits, so a quotient below 1 has no bit to round with.
    return pack_number({x.exponent - y.exponent + exponent_bias, (x.mantissa << mantissa_bit_count) / y.mantissa,
                        x.is_negative != y.is_negative});
}

}  // namespace wick::bench::firmware::spectrum
