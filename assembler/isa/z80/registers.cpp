#include "assembler/isa/z80/registers.hpp"

#include <array>

namespace wick::assembler::isa::z80 {

std::string_view get_unit_name(unsigned unit) {
    // clang-format off
    static constexpr std::array<std::string_view, Registers::unit_count> names{
        "carry flag", "subtract flag", "parity flag", "x flag", "half-carry flag", "y flag", "zero flag", "sign flag",
        "a",
        "carry flag'", "subtract flag'", "parity flag'", "x flag'", "half-carry flag'", "y flag'", "zero flag'",
        "sign flag'", "a'",
        "c", "b", "e", "d", "l", "h", "c'", "b'", "e'", "d'", "l'", "h'", "ixl", "ixh", "iyl", "iyh", "sp.low", "sp.high",
        "i", "r", "iff1", "iff2", "im", "memptr.low", "memptr.high"};
    // clang-format on
    return names.at(unit);
}

}  // namespace wick::assembler::isa::z80
