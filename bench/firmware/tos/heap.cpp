#include "bench/firmware/tos/heap.hpp"

#include <algorithm>

namespace wick::bench::firmware::tos {
namespace {

/// A real TOS also has a limited pool of block descriptors.
constexpr std::size_t max_block_count = 4096;

constexpr u64 round_up_to_even(u32 size) { return u64{size} + size % 2; }

}  // namespace

Heap::Block Heap::get_gap_before(std::size_t index) const {
    const u32 start = index == 0 ? start_ : blocks_[index - 1].address + blocks_[index - 1].size;
    return {start, (index == blocks_.size() ? end_ : blocks_[index].address) - start, 0};
}

u32 Heap::get_largest_free_size() const {
    u32 largest = 0;
    for (std::size_t i = 0; i <= blocks_.size(); ++i) largest = std::max(largest, get_gap_before(i).size);
    return largest;
}

std::optional<u32> Heap::allocate_block(u32 size, u32 owner) {
    if (size == 0 || blocks_.size() == max_block_count) return std::nullopt;
    for (std::size_t i = 0; i <= blocks_.size(); ++i) {
        const Block gap = get_gap_before(i);
        if (gap.size < round_up_to_even(size)) continue;
        blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(i),
                       {gap.address, static_cast<u32>(round_up_to_even(size)), owner});
        return gap.address;
    }
    return std::nullopt;
}

std::optional<u32> Heap::get_block_size(u32 address) const {
    const auto block = std::ranges::find(blocks_, address, &Block::address);
    return block == blocks_.end() ? std::nullopt : std::optional(block->size);
}

void Heap::shrink_block(u32 address, u32 size) {
    const auto block = std::ranges::find(blocks_, address, &Block::address);
    block->size = static_cast<u32>(round_up_to_even(size));
    if (size == 0) blocks_.erase(block);
}

void Heap::set_owner(u32 address, u32 owner) {
    const auto block = std::ranges::find(blocks_, address, &Block::address);
    if (block != blocks_.end()) block->owner = owner;
}

void Heap::free_process_blocks(u32 owner) {
    std::erase_if(blocks_, [&](const Block& block) { return block.owner == owner; });
}

void Heap::make_blocks_resident(u32 owner) {
    for (Block& block : blocks_) {
        if (block.owner == owner) block.owner = 0;
    }
}

}  // namespace wick::bench::firmware::tos
