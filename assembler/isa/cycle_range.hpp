#pragma once

#include "support/target.hpp"

namespace wick::assembler::isa {

/// A static cycle count: without contention on the Spectrum, and with bus alignment on the ST.
struct CycleRange {
    Cycles min = 0;
    Cycles max = 0;
};

}  // namespace wick::assembler::isa
