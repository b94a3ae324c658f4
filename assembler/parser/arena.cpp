#include "assembler/parser/arena.hpp"

#include <algorithm>

#include "support/platform/heap.hpp"

namespace wick::assembler::parser {

void Arena::clear() {
    if (blocks_.empty()) return;
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    next_ = blocks_.back().get();
    size_ = static_cast<std::size_t>(end_ - next_);
}

void Arena::add_block(std::size_t min_size) {
    constexpr std::size_t min_block_size = 2 << 10, max_block_size = 1 << 20;
    if (size_ >= max_block_size / 2) use_huge_pages();
    const std::size_t size = std::max(min_size, std::clamp(size_, min_block_size, max_block_size));
    next_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get();
    end_ = next_ + size;
    size_ += size;
}

}  // namespace wick::assembler::parser
