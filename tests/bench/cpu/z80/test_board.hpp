#pragma once

#include <optional>
#include <vector>

#include "bench/cpu/z80/dispatch.hpp"

namespace wick::test {

/// A machine cycle, at the T-state where it starts. Internal cycles are listed one T-state at a time.
struct BusCycle {
    enum Kind : char { fetch = 'f', read = 'r', write = 'w', idle = '-', in = 'i', out = 'o' };

    u32 time;
    Kind kind;
    u32 address;
    u32 data;
};

/// A Z80 with 64 KiB of RAM and no wait states.
struct TestBoard {
    /// Runs to the first instruction boundary at or after `cycles`, or to a HALT.
    void run(u32 cycles);

    bench::cpu::z80::State cpu;
    bench::cpu::z80::CodeWindow code_window;  ///< always closed
    Bytes memory = Bytes(0x10000);
    std::optional<u8> port_value;  ///< if unset, a port read returns the high byte of the port address
    bool uses_fast_path = false;   ///< selects FetchPath::fast, whose fetches are not traced
    u32 time = 0;
    std::vector<BusCycle> trace;
};

}  // namespace wick::test
