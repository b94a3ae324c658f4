// Hashes that are stored in files, and so are the same on every host and in every version.
#pragma once

#include "support/bytes.hpp"

namespace wick {

/// Returns the 64-bit XXH3 hash of `bytes`.
u64 hash_bytes(ByteView bytes, u64 seed = 0);

/// Returns SplitMix64's output for the state `bits`. It is a bijection.
constexpr u64 mix_bits(u64 bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

}  // namespace wick
