#pragma once

#include "assembler/isa/instruction.hpp"

namespace wick::assembler::isa::analysis {

/// Returns the size in bytes of the polling loop that starts at `address`, if there is one. `decode_instruction`
/// returns the instruction at an offset from `address`.
///
/// A polling loop is a short, straight loop that stores nothing and carries no state from one iteration to the next.
/// Only an interrupt or a device can therefore end it.
std::optional<u32> find_polling_loop(u32 address, const std::function<Instruction(u32 offset)>& decode_instruction);

}  // namespace wick::assembler::isa::analysis
