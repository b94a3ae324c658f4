#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "support/bytes.hpp"

namespace wick::bench::chips {

/// National Semiconductor's LMC1992 volume and tone control.
///
/// Emulated: the serial commands and the six settings that the STE uses. bench/sound applies the volumes and the mix.
/// Not emulated: the bass and treble filters.
class Lmc1992 {
public:
    /// By function address: input mix, bass, treble, master volume, right volume and left volume.
    using Settings = std::array<u8, 6>;

    /// Receives the bits of `data` under the first run of ones in `enable_mask`, most significant bit first. Returns
    /// the address of the function that they set, if they are a valid command.
    std::optional<u8> receive_command(u16 data, u16 enable_mask) {
        constexpr int min_bit_count = 11;
        constexpr u32 device_address = 2;
        const int first_bit = std::countl_zero(enable_mask);
        const int bit_count = std::countl_one(static_cast<u16>(enable_mask << first_bit));
        if (bit_count < min_bit_count) return std::nullopt;
        const u32 bits = u32{data} >> (16 - first_bit - bit_count);
        const auto function = static_cast<u8>(bits >> 6 & 7);
        if ((bits >> (bit_count - 2) & 3) != device_address || function >= settings_.size()) return std::nullopt;
        constexpr Settings masks{3, 15, 15, 63, 31, 31}, max_values{3, 12, 12, 40, 20, 20};
        settings_[function] = std::min(static_cast<u8>(bits & masks[function]), max_values[function]);
        return function;
    }

    const Settings& get_settings() const { return settings_; }

private:
    /// As TOS sets them: the YM2149 mixed in, flat tone controls and no attenuation.
    Settings settings_{1, 6, 6, 40, 20, 20};
};

}  // namespace wick::bench::chips
