#pragma once

#include "bench/firmware/tos/guest.hpp"

namespace wick::bench::firmware::tos {

/// What a real TOS uses for a call, beyond the work that the built-in TOS measures with `Guest::used_cycles`.
struct CallCost {
    /// What a BIOS or XBIOS call leaves in the registers. D1, A0 and A1 always change.
    enum Effect : u8 {
        result = 0,
        no_result = 1,    ///< D0 is undefined
        device_work = 2,  ///< the call runs a driver, and Atari's drivers also change D2 and A2
    };

    u32 cycles = 0;
    u16 stack_size = 0;  ///< BIOS and XBIOS: the bytes that are overwritten below the function number
    u8 effects = result;
};

CallCost get_call_cost(Layer layer, u16 function);
/// Returns the cycles that GEMDOS takes to transfer `size` bytes at `position` in a file, if the drive takes none.
Cycles get_transfer_cycles(u32 position, u32 size, bool is_write);
Cycles get_seek_cycles(u32 old_position, u32 new_position);

}  // namespace wick::bench::firmware::tos
