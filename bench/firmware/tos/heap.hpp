#pragma once

#include <optional>
#include <vector>

#include "support/bytes.hpp"

namespace wick::bench::firmware::tos {

/// The GEMDOS memory allocator, which uses first fit in address order. A block's owner is the basepage address of a
/// process.
class Heap {
public:
    Heap() = default;
    Heap(u32 start, u32 end) : start_(start), end_(end) {}

    u32 get_largest_free_size() const;
    std::optional<u32> allocate_block(u32 size, u32 owner);
    std::optional<u32> get_block_size(u32 address) const;
    /// Reduces the block at `address`, which must exist, to `size` bytes. A size of 0 frees the block.
    void shrink_block(u32 address, u32 size);
    void set_owner(u32 address, u32 owner);

    void free_process_blocks(u32 owner);
    /// Removes `owner` from its blocks, which then stay allocated permanently.
    void make_blocks_resident(u32 owner);

private:
    struct Block {
        u32 address;
        u32 size;
        u32 owner;
    };

    /// Returns the free range before block `index`, or after the last block if `index` is the block count.
    Block get_gap_before(std::size_t index) const;

    u32 start_ = 0;
    u32 end_ = 0;
    std::vector<Block> blocks_;  ///< sorted by address
};

}  // namespace wick::bench::firmware::tos
