// The wait states of the ST's chips, for accesses whose address is known at assembly time.
#pragma once

#include <array>
#include <vector>

#include "assembler/isa/instruction.hpp"
#include "assembler/isa/m68k/form_matcher.hpp"

namespace wick::assembler::isa::m68k {

/// The value of each address register that is known to point at ROM or at a chip. The other elements are 0.
using DeviceAddresses = std::array<u32, 8>;

/// The timing of one bus cycle.
struct BusWait {
    bool waits_for_bus_slot = true;
    CycleRange wait_states;
};

/// Returns false if every access of `match` certainly has the timing of RAM, and it leaves `addresses` unchanged.
bool may_involve_device(const FormMatch& match, const DeviceAddresses& addresses);

/// Returns the timing of each data bus cycle of `instruction`, in order. An unknown address is taken to be in RAM.
std::vector<BusWait> compute_bus_waits(const Instruction& instruction, const DeviceAddresses& addresses);

/// Changes `addresses` to their values after `instruction`.
void update_device_addresses(const Instruction& instruction, DeviceAddresses& addresses);

}  // namespace wick::assembler::isa::m68k
