// The MC68901's clocks and pin assignments in the ST. Timer A's input is the STE's DMA sound, and Timer B's input is
// display enable.
#pragma once

#include "bench/chips/mc68901.hpp"
#include "bench/st/chipset/clock.hpp"

namespace wick::bench::st::chipset {

using Mfp = chips::Mc68901<cpu_frequency, 2'457'600>;

enum MfpPin : u8 { blitter_pin = 3, acia_pin = 4, floppy_pin = 5, monitor_pin = 7 };

/// The pin levels with no printer, a colour monitor, and no request from an ACIA or the floppy controller. An
/// idle blitter drives its pin low, and the pin is pulled up on an ST, which has none.
constexpr u8 get_idle_mfp_pin_levels(bool is_ste) { return is_ste ? 0xB1 : 0xB1 | 1 << blitter_pin; }

/// The wait states of each access. The register is read or written when they end.
constexpr Cycles mfp_wait_states = 4;

}  // namespace wick::bench::st::chipset
