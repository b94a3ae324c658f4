#pragma once

#include "support/bytes.hpp"

namespace wick::bench::st::chipset {

/// The MMU's address counters cover 4 MB and hold even addresses.
constexpr u32 dma_address_mask = 0x3FFFFE;

/// Returns `address` with the byte at bit position `shift` replaced by `value`.
constexpr u32 replace_address_byte(u32 address, unsigned shift, u8 value) {
    return ((address & ~(0xFFU << shift)) | u32{value} << shift) & dma_address_mask;
}

}  // namespace wick::bench::st::chipset
