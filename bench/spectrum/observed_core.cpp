// Instantiates the Z80 core for runs with recording.

#include "bench/cpu/z80/core.hpp"
#include "bench/spectrum/bus.hpp"

namespace wick::bench::spectrum {

using ObservedCore = cpu::z80::Core<Bus<true>>;

u32 run_observed_core(Board& board, cpu::z80::Clock clock) { return ObservedCore::run(board, clock); }
u32 interrupt_observed_core(Board& board, cpu::z80::Clock clock) { return ObservedCore::take_interrupt(board, clock); }

}  // namespace wick::bench::spectrum
