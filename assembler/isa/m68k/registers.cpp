#include "assembler/isa/m68k/registers.hpp"

#include <fmt/core.h>

#include <array>

namespace wick::assembler::isa::m68k {

std::string get_unit_name(unsigned unit) {
    static constexpr std::array<std::string_view, Registers::sr.unit_count> flag_names{"carry flag",
                                                                                       "overflow flag",
                                                                                       "zero flag",
                                                                                       "negative flag",
                                                                                       "extend flag",
                                                                                       "interrupt mask bit 0",
                                                                                       "interrupt mask bit 1",
                                                                                       "interrupt mask bit 2",
                                                                                       "supervisor flag",
                                                                                       "trace flag"};
    if (unit >= Registers::sr.first_unit) return std::string(flag_names.at(unit - Registers::sr.first_unit));
    const unsigned number = unit / 4, low_bit = unit % 4 * 8;
    const std::string name = number == 16 ? "inactive sp" : fmt::format("{}{}", number < 8 ? 'd' : 'a', number % 8);
    return fmt::format("{} bits {}-{}", name, low_bit + 7, low_bit);
}

}  // namespace wick::assembler::isa::m68k
