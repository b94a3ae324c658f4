#pragma once

#include "bench/chips/ay_3_8912.hpp"
#include "support/target.hpp"

namespace wick::bench::st::chipset {

/// The YM2149 at $FF8800, and the wait states of its bus interface.
class SoundPort {
public:
    /// I/O port A starts at $FF, which selects no floppy drive.
    chips::Ay38912 chip{chips::Ay38912::Variant::ym2149, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0}};

    /// Counts an access by the instruction that began at `instruction_start`, and returns the cycles that it waits.
    /// Each access has one wait state, so an instruction loses one bus slot for every four accesses.
    u8 count_access(Cycles instruction_start) {
        if (instruction_start != instruction_start_) access_count_ = 0;
        instruction_start_ = instruction_start;
        return access_count_++ % 4 == 0 ? 4 : 0;
    }

private:
    u8 access_count_ = 0;
    Cycles instruction_start_ = -1;
};

}  // namespace wick::bench::st::chipset
