#pragma once

#include "bench/chips/timestamp.hpp"

namespace wick::bench::st::chipset {

using chips::never;

/// The CPU clock frequency of a PAL machine, in hertz.
constexpr Cycles cpu_frequency = 8'021'247;

/// The period of the 68000's E clock, which times accesses to the ACIAs and autovectored interrupts.
constexpr Cycles e_clock_period = 10;

/// Returns the cycles from `now` to the start of the next E clock period.
constexpr Cycles get_e_clock_wait(Cycles now) { return (e_clock_period - now % e_clock_period) % e_clock_period; }

/// Predicts further reads of a register that has just been read.
struct ReadStability {
    Cycles end_time = 0;  ///< a read that ends before this time returns the same value and has no side effect
    Cycles period = 4;    ///< reads that are a multiple of this many cycles apart have the same wait states
};

}  // namespace wick::bench::st::chipset
