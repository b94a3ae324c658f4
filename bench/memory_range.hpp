#pragma once

#include "support/target.hpp"

namespace wick::bench {

/// `size` consecutive linear addresses, beginning at `start`.
struct MemoryRange {
    LinearAddress start = 0;
    u32 size = 0;
    bool contains(LinearAddress address) const { return address - start < size; }
    /// Neither range may be empty.
    bool overlaps(MemoryRange other) const { return contains(other.start) || other.contains(start); }
};

}  // namespace wick::bench
