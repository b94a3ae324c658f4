#pragma once

#include <bit>

#include "support/bytes.hpp"

namespace wick::assembler::parser {

/// The result of an expression.
struct Value {
    /// It fills the tail padding. GCC would copy 15 bytes with overlapping moves, which defeat store forwarding.
    enum class Kind : u16 {
        integer,
        real,
        unknown,   ///< not known in this pass, or invalid after an error; `number` is 0
        address,   ///< the start of `base` plus `number`, minus the start of `subtracted_base` if that is not 0
        low_byte,  ///< the low byte of a relocatable address
        high_byte,
    };

    i64 number = 0;
    i32 base = 0;             ///< n + 1 for section n, or -(n + 1) for import n
    u16 subtracted_base = 0;  ///< n + 1 for section n
    Kind kind = Kind::integer;

    static constexpr Value make_integer(i64 integer) { return {.number = integer}; }
    static constexpr Value make_real(double real) { return {.number = std::bit_cast<i64>(real), .kind = Kind::real}; }
    static constexpr Value make_unknown() { return {.kind = Kind::unknown}; }
    static constexpr Value make_address(i32 base, i64 offset) { return {offset, base, 0, Kind::address}; }

    constexpr bool is_integer() const { return kind == Kind::integer; }
    constexpr bool is_real() const { return kind == Kind::real; }
    constexpr bool is_known() const { return kind != Kind::unknown; }
    /// Returns whether the value depends on an address that the linker assigns.
    constexpr bool is_relocatable() const { return kind >= Kind::address; }
    constexpr double to_real() const { return is_real() ? std::bit_cast<double>(number) : static_cast<double>(number); }

    bool operator==(const Value&) const = default;
};

}  // namespace wick::assembler::parser
