#pragma once

#include "assembler/isa/cycle_range.hpp"
#include "assembler/isa/m68k/form_matcher.hpp"
#include "assembler/isa/m68k/wait_states.hpp"

namespace wick::assembler::isa::m68k {

/// Returns the cycles of one instruction on the ST's bus, from one 4-cycle boundary to another.
CycleRange count_instruction_cycles(const FormMatch& match);

/// Returns the cycles of running each instruction in `code` once, in order, from a 4-cycle boundary, with pairing.
CycleRange count_static_cycles(ByteView code);

/// Advances `clock` over `code`, which may pair with the preceding code. Includes the wait states of chips at absolute
/// addresses and at `addresses`, which it updates.
void advance_clock(ByteView code, CycleRange& clock, DeviceAddresses& addresses);

/// Rounds both bounds up to a bus slot, for which the next instruction has to wait.
CycleRange align_to_bus_slot(CycleRange clock);

}  // namespace wick::assembler::isa::m68k
