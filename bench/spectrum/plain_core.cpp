// Instantiates the Z80 core for runs without recording.

#include "bench/cpu/z80/core.hpp"
#include "bench/spectrum/bus.hpp"

namespace wick::bench::spectrum {

using PlainCore = cpu::z80::Core<Bus<false>>;

u32 run_plain_core(Board& board, cpu::z80::Clock clock) { return PlainCore::run(board, clock); }
u32 interrupt_plain_core(Board& board, cpu::z80::Clock clock) { return PlainCore::take_interrupt(board, clock); }

}  // namespace wick::bench::spectrum
