#pragma once

#include "bench/chips/ay_3_8912.hpp"

namespace wick::bench::chips {

/// Debuggers and tests access the address latch as a further register, after the chip's own.
constexpr std::size_t psg_selection_index = Ay38912::register_count;

/// Returns the register `index`, which may be `psg_selection_index`.
inline u8 get_psg_register(const Ay38912& chip, std::size_t index) {
    return index == psg_selection_index ? chip.get_selected_index() : chip.get_registers().at(index);
}

/// Sets the register `index`, which may be `psg_selection_index`.
inline void set_psg_register(Ay38912& chip, std::size_t index, u8 value) {
    if (index == psg_selection_index) return chip.select_register(value);
    chip.set_register(index, value);
}

}  // namespace wick::bench::chips
