#include "support/stable_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace wick {

u64 hash_bytes(ByteView bytes, u64 seed) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

}  // namespace wick
