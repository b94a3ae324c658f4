// Decodes the hardware addresses from $FF8000 to $FFFFFF.
#pragma once

#include "support/bytes.hpp"

namespace wick::bench::st::chipset {

/// The group of registers that an address selects.
enum class Region : u8 {
    unmapped,       ///< causes a bus error, unless the other byte of the same word is decoded
    constant_ones,  ///< an unused address within a chip, which reads as $FF
    constant_zeros,
    memory_control,
    video,
    palette,
    disk,
    disk_address,
    ym2149,
    dma_sound,
    microwire,
    blitter,
    joypads,
    light_pen,
    mfp,
    acia,
};

constexpr u32 sync_mode_address = 0xFF820A;
constexpr u32 resolution_address = 0xFF8260;

constexpr bool is_palette(u32 address) { return address - 0xFF8240 < 32; }

/// Returns the bits that the byte of the palette at `address` implements.
constexpr u8 get_palette_bits(u32 address, bool is_ste) {
    return static_cast<u8>((address % 2 == 0 ? 0x0F : 0xFF) & (is_ste ? 0xFF : 0x77));
}

[[gnu::always_inline]] constexpr Region decode_address(u32 address, bool is_ste) {
    const u32 offset = address & 0xFF;
    const bool is_odd = (address & 1) != 0;
    // The STE decodes fewer address lines, so some addresses that cause a bus error on the ST read as $FF.
    const Region unused_region = is_ste ? Region::constant_ones : Region::unmapped;
    switch (address >> 8 & 0xFF) {
    case 0x80: return offset == 1 ? Region::memory_control : offset < 0x10 ? unused_region : Region::unmapped;
    case 0x82:
        if (is_palette(address)) return Region::palette;
        if (offset == 0x0A || offset == 0x60 || offset == 0x61 || (is_odd && offset < 0x0A)) return Region::video;
        if (is_ste && (offset == 0x0D || offset == 0x0F || offset == 0x64 || offset == 0x65)) return Region::video;
        if (offset == 0x0B || (offset > 0x60 && offset < 0x80))
            return is_ste ? Region::constant_zeros : Region::constant_ones;
        return offset >= 0x10 ? Region::unmapped : is_odd ? Region::constant_ones : unused_region;
    case 0x86:
        if (offset < 4 || offset >= 0x10) return Region::unmapped;
        if (offset < 8) return Region::disk;
        return !is_odd ? unused_region : offset == 0x0F ? Region::constant_ones : Region::disk_address;
    case 0x88: return Region::ym2149;
    case 0x89:
        if (!is_ste || offset >= 0x40) return Region::unmapped;
        if (offset >= 0x22 && offset < 0x26) return Region::microwire;
        if (offset == 0 || offset == 0x20) return Region::constant_zeros;
        return is_odd && offset < 0x22 ? Region::dma_sound : Region::constant_ones;
    case 0x8A: return offset >= 0x40 ? Region::unmapped : is_ste && offset < 0x3E ? Region::blitter : unused_region;
    case 0x90: return offset < 2 ? unused_region : Region::unmapped;
    case 0x92:
        if (!is_ste) return Region::unmapped;
        if (offset < 4) return Region::joypads;
        if (offset >= 0x20 && offset < 0x24) return Region::light_pen;
        return is_odd && offset >= 0x10 && offset < 0x18 ? Region::constant_ones : Region::unmapped;
    case 0xFA:
        return !is_odd || offset >= 0x40 ? Region::unmapped : offset < 0x30 ? Region::mfp : Region::constant_ones;
    case 0xFC: return !is_odd && offset < 8 ? Region::acia : Region::constant_ones;
    case 0xFD: return Region::constant_ones;
    default: return Region::unmapped;
    }
}

}  // namespace wick::bench::st::chipset
