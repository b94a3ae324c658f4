#pragma once

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::assembler::isa::analysis {

/// Accumulates the static time of consecutive pieces of code. On the 68000 it starts at a bus slot, and carries the
/// bus phase and the known chip addresses from one piece to the next.
struct CycleClock {
    Cpu cpu = Cpu::z80;
    CycleRange time;  ///< when the last instruction ends, which may be between two bus slots
    m68k::DeviceAddresses device_addresses{};

    void add_code(ByteView code) {
        if (cpu == Cpu::m68000) return m68k::advance_clock(code, time, device_addresses);
        const CycleRange cycles = z80::count_static_cycles(code);
        time = {time.min + cycles.min, time.max + cycles.max};
    }

    /// Returns `time`, rounded up to a bus slot on the 68000.
    CycleRange get_aligned_time() const { return cpu == Cpu::z80 ? time : m68k::align_to_bus_slot(time); }
};

}  // namespace wick::assembler::isa::analysis
