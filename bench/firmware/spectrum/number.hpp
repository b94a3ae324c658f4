// The Spectrum's five-byte numbers, with the rounding of Sinclair's ROM.
#pragma once

#include <array>
#include <optional>

#include "support/bytes.hpp"

namespace wick::bench::firmware::spectrum {

/// An integer from -65535 to 65535 is 0, sign, low, high, 0. Any other number is an exponent with a bias of 128, and a
/// big-endian mantissa from 0.5 to 1 whose top bit is replaced by the sign.
struct Number {
    std::array<u8, 5> bytes{};

    static Number from_integer(i32 value);
    bool is_integer_form() const { return bytes[0] == 0; }
    bool is_zero() const { return bytes[0] == 0 && bytes[2] == 0 && bytes[3] == 0 && bytes[1] == 0; }
    bool is_negative() const { return (bytes[1] & 0x80) != 0; }
};

// A function that returns an optional returns nullopt on overflow.

Number negate_number(Number number);
/// Converts `number` to the form with an exponent, unless it is zero.
Number to_floating_form(Number number);
/// Rounds `number` towards zero.
Number truncate_number(Number number);
std::optional<Number> add_numbers(Number left, Number right);
std::optional<Number> multiply_numbers(Number left, Number right);
std::optional<Number> divide_numbers(Number left, Number right);

}  // namespace wick::bench::firmware::spectrum
