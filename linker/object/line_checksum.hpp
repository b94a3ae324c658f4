// The checksum by which a LineSpan identifies the bytes of its instruction.
#pragma once

#include "support/bytes.hpp"

namespace wick::linker::object {

constexpr u32 line_checksum_modulus = 0xFFFF;

/// Returns 1 plus the remainder of `bytes`, read as one big-endian number, modulo 65,535. It is never 0.
constexpr u16 compute_line_checksum(ByteView bytes) {
    u32 remainder = 0;
    for (const u8 byte : bytes) remainder = (remainder << 8 | byte) % line_checksum_modulus;
    return static_cast<u16>(remainder + 1);
}

/// Returns the checksum of a 68000 instruction after `load_address` is added to one of its longs. Because 65,536 is 1
/// modulo 65,535, the result does not depend on the position of the long.
constexpr u16 relocate_line_checksum(u16 checksum, u32 load_address) {
    return static_cast<u16>((checksum - 1 + load_address % line_checksum_modulus) % line_checksum_modulus + 1);
}

}  // namespace wick::linker::object
