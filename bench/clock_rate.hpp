#pragma once

#include <array>

#include "support/target.hpp"

namespace wick::bench {

/// Returns the CPU clock rate of `model`, in hertz.
constexpr Cycles get_clock_rate(Model model) {
    constexpr std::array<Cycles, model_names.size()> rates{3'500'000, 3'546'900, 3'546'900,
                                                           3'500'000, 8'021'247, 8'021'247};
    return rates[static_cast<std::size_t>(model)];
}

}  // namespace wick::bench
