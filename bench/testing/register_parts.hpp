// Relates a machine's registers, which have overlapping aliases, to the register units of the instruction set.
#pragma once

#include <string>
#include <vector>

#include "assembler/isa/register_set.hpp"
#include "bench/session/operands.hpp"

namespace wick::bench::testing {

/// One byte or flag of a register that holds data, as opposed to the stack pointer, the PC or the CPU's mode.
struct RegisterPart {
    session::Cell whole_register;
    u32 mask = 0;
    std::optional<unsigned> unit;  ///< empty for a register of the sound chip

    /// Returns text such as "the carry flag", "register b" or "d0 bits 23-16".
    std::string format_name(Cpu cpu) const;
};

/// Returns the parts of all data registers. The parts of one register are consecutive.
std::vector<RegisterPart> list_register_parts(const Machine& machine);

/// Returns the mask of the bits of `cell` that are also part of the register `other`. `machine` is restored.
u32 find_shared_bits(const session::Cell& cell, const session::Cell& other, DebugInterface& machine);

}  // namespace wick::bench::testing
