#pragma once

#include <array>
#include <optional>

#include "support/bytes.hpp"

namespace wick::bench::st {

/// The address decoding of the memory controller, which the register at $FF8001 configures.
///
/// The register gives the size of each of the two RAM banks. If it differs from the size that is fitted, some address
/// lines reach no chip, so the bank repeats. TOS measures the RAM by finding those repetitions.
///
/// Emulated: the CPU's and the blitter's accesses, on the ST and the STE.
/// Not emulated: the effect of a wrong configuration on video and DMA addresses.
class MemoryController {
public:
    MemoryController(u32 ram_size, bool is_ste);

    /// Returns the register value that describes the fitted RAM.
    u8 get_matching_configuration() const;
    /// Returns whether `configuration` maps every byte of RAM at its own offset.
    bool is_identity_mapping(u8 configuration) const;
    /// Returns the offset in RAM that `address` selects under `configuration`, or nullopt if it selects no chip.
    std::optional<u32> translate_address(u32 address, u8 configuration) const;

private:
    std::array<u32, 2> bank_sizes_;
    bool is_ste_;
};

}  // namespace wick::bench::st
