// The 68000's register units.
#pragma once

#include <string>

#include "assembler/isa/register_set.hpp"

namespace wick::assembler::isa::m68k {

/// The registers and flags, as constants.
struct Registers {
    /// Returns the low `size` bytes of the register `number`, which counts D0 to D7 and then A0 to A7.
    static constexpr Register get_register(unsigned number, unsigned size = 4) {
        return {static_cast<u8>(4 * number), static_cast<u8>(size)};
    }

    /// A7: the stack pointer of the current mode.
    static constexpr Register sp{60, 4};
    /// The stack pointer of the other mode: USP in supervisor mode, SSP in user mode. A mode change exchanges the two.
    static constexpr Register inactive_sp{64, 4};
    static constexpr Register carry_flag{68, 1}, overflow_flag{69, 1}, zero_flag{70, 1}, negative_flag{71, 1};
    static constexpr Register extend_flag{72, 1}, interrupt_mask{73, 3}, supervisor_flag{76, 1}, trace_flag{77, 1};
    static constexpr Register ccr{68, 5}, sr{68, 10};

    static constexpr unsigned unit_count = 78;

    /// Returns the flags whose bits are set in the status register value `bits`.
    static constexpr RegisterSet to_status_flags(u32 bits) {
        RegisterSet flags;
        unsigned offset = 0;
        for (const unsigned bit : {0, 1, 2, 3, 4, 8, 9, 10, 13, 15}) {
            if ((bits >> bit & 1) != 0) flags |= sr.get_part(offset);
            ++offset;
        }
        return flags;
    }
};

/// Returns a name such as "d0 bits 15-8" or "carry flag".
std::string get_unit_name(unsigned unit);

}  // namespace wick::assembler::isa::m68k
