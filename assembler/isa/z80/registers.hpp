// The Z80's register units.
//
// The internal Q latch has no unit. It holds either zero or a copy of F, depending only on which instruction ran last,
// so SCF and CCF are described as reading the X and Y flags.
#pragma once

#include <string_view>

#include "assembler/isa/register_set.hpp"

namespace wick::assembler::isa::z80 {

/// The registers and flags, as constants.
struct Registers {
    static constexpr Register carry_flag{0, 1}, subtract_flag{1, 1}, parity_flag{2, 1}, x_flag{3, 1};
    static constexpr Register half_carry_flag{4, 1}, y_flag{5, 1}, zero_flag{6, 1}, sign_flag{7, 1};
    static constexpr Register f{0, 8}, a{8, 1}, af{0, 9}, af_alternate{9, 9};
    static constexpr Register c{18, 1}, b{19, 1}, e{20, 1}, d{21, 1}, l{22, 1}, h{23, 1};
    static constexpr Register bc{18, 2}, de{20, 2}, hl{22, 2}, bc_de_hl{18, 6}, bc_de_hl_alternate{24, 6};
    static constexpr Register ixl{30, 1}, ixh{31, 1}, ix{30, 2}, iyl{32, 1}, iyh{33, 1}, iy{32, 2}, sp{34, 2};
    static constexpr Register i{36, 1}, r{37, 1}, iff1{38, 1}, iff2{39, 1}, interrupt_mode{40, 1};
    /// The internal address latch. A program can observe it only in the X and Y flags after BIT n,(HL).
    static constexpr Register memptr{41, 2};

    static constexpr unsigned unit_count = 43;
};

/// Returns a name such as "h", "sp.low" or "carry flag".
std::string_view get_unit_name(unsigned unit);

}  // namespace wick::assembler::isa::z80
