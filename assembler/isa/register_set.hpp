// Sets of CPU registers, with one member for each register byte and for each flag.
#pragma once

#include <bit>

#include "support/bytes.hpp"

namespace wick::assembler::isa {

/// A register, part of a register, or a flag: a range of register units, least significant first.
///
/// A register unit is one byte of a register, or one flag. Each CPU numbers its units in its own `registers.hpp`.
struct Register {
    u8 first_unit = 0;
    u8 unit_count = 0;

    constexpr bool empty() const { return unit_count == 0; }
    /// Returns `count` units from unit `offset` of this register: `get_part(0, 2)` of D0 is D0.W.
    constexpr Register get_part(unsigned offset, unsigned count = 1) const {
        return {static_cast<u8>(first_unit + offset), static_cast<u8>(count)};
    }

    friend constexpr bool operator==(Register, Register) = default;
};

/// A set of register units of one CPU. Iteration yields the unit indices in ascending order.
class RegisterSet {
public:
    class Iterator;

    constexpr RegisterSet() = default;
    // NOLINTNEXTLINE(google-explicit-constructor): a register is the set of its units.
    constexpr RegisterSet(Register range) : bits_(((Bits{1} << range.unit_count) - 1) << range.first_unit) {}

    static constexpr RegisterSet from_unit(unsigned unit) { return Register{static_cast<u8>(unit), 1}; }

    constexpr bool empty() const { return bits_ == 0; }
    constexpr bool contains(RegisterSet other) const { return (other.bits_ & ~bits_) == 0; }
    constexpr bool intersects(RegisterSet other) const { return (other.bits_ & bits_) != 0; }

    constexpr Iterator begin() const;
    constexpr Iterator end() const;

    constexpr RegisterSet& operator|=(RegisterSet other) { return assign(bits_ | other.bits_); }
    constexpr RegisterSet& operator&=(RegisterSet other) { return assign(bits_ & other.bits_); }
    constexpr RegisterSet& operator-=(RegisterSet other) { return assign(bits_ & ~other.bits_); }
    friend constexpr bool operator==(RegisterSet, RegisterSet) = default;

private:
    __extension__ using Bits = unsigned __int128;

    constexpr RegisterSet& assign(Bits bits) {
        bits_ = bits;
        return *this;
    }

    Bits bits_ = 0;
};

class RegisterSet::Iterator {
public:
    constexpr explicit Iterator(Bits remaining) : remaining_(remaining) {}

    constexpr unsigned operator*() const {
        const auto low = static_cast<u64>(remaining_);
        return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<u64>(remaining_ >> 64));
    }
    constexpr Iterator& operator++() {
        remaining_ &= remaining_ - 1;
        return *this;
    }
    friend constexpr bool operator==(Iterator, Iterator) = default;

private:
    Bits remaining_;
};

constexpr RegisterSet::Iterator RegisterSet::begin() const { return Iterator(bits_); }
// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
constexpr RegisterSet::Iterator RegisterSet::end() const { return Iterator(0); }

constexpr RegisterSet operator|(RegisterSet left, RegisterSet right) { return left |= right; }
constexpr RegisterSet operator&(RegisterSet left, RegisterSet right) { return left &= right; }
constexpr RegisterSet operator-(RegisterSet left, RegisterSet right) { return left -= right; }

}  // namespace wick::assembler::isa
