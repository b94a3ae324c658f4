#include "bench/st/memory.hpp"

#include <algorithm>
#include <utility>

namespace wick::bench::st {

Memory::Memory(u32 size) : size_(size), base_snapshot_(make_zero_snapshot()) {}

Memory::Snapshot Memory::make_zero_snapshot() const {
    return std::make_shared<Snapshot::element_type>(size_ / block_size);
}

void Memory::copy_from(const Memory& other) {
    restore_snapshot(other.base_snapshot_);
    for (const u32 address : other.dirty_pages_) {
        mark_dirty(address / page_size);
        std::copy_n(other.mapping_.data() + address, page_size + max_overhang, data() + address);
    }
    marked_blocks_ |= other.marked_blocks_;
    for (u32 index = 0; index < marked_blocks_.size(); ++index) {
        const u32 offset = marks_offset + index * block_size;
        if (marked_blocks_[index]) std::copy_n(other.mapping_.data() + offset, block_size, data() + offset);
    }
}

void Memory::clear() { restore_snapshot(make_zero_snapshot()); }

void Memory::watch_writes(u32 address, u32 size) {
    const u32 first_page = std::min(address, size_) / page_size;
    const u32 page_count = size == 0 ? 0 : (std::min(address + size, size_) + page_size - 1) / page_size - first_page;
    if (first_page == first_watched_page_ && page_count == watched_page_count_) return;
    for (u32 i = 0; i < watched_page_count_; ++i) get_mapped_flag(first_watched_page_ + i) = watched_flags_[i];
    for (u32 i = 0; i < page_count; ++i) watched_flags_[i] = std::exchange(get_mapped_flag(first_page + i), u8{0});
    first_watched_page_ = first_page;
    watched_page_count_ = page_count;
}

void Memory::mark_dirty(u32 page) {
    get_dirty_flag(page) = 1;
    dirty_pages_.push_back(page * page_size);
}

void Memory::clear_dirty_flags() {
    for (const u32 address : dirty_pages_) get_dirty_flag(address / page_size) = 0;
    dirty_pages_.clear();
}

Memory::Snapshot Memory::take_snapshot() {
    if (dirty_pages_.empty()) return base_snapshot_;
    auto blocks = *base_snapshot_;
    for (const u32 address : dirty_pages_) {
        // The overhang may be in the next block.
        for (const u32 index : {address / block_size, (address + page_size) / block_size}) {
            if (index == blocks.size() || blocks[index] != (*base_snapshot_)[index]) continue;
            auto block = std::make_shared<Block>();
            std::copy_n(data() + index * block_size, block_size, block->begin());
            blocks[index] = std::move(block);
        }
    }
    clear_dirty_flags();
    base_snapshot_ = std::make_shared<Snapshot::element_type>(std::move(blocks));
    return base_snapshot_;
}

[[gnu::always_inline]] inline void Memory::restore_bytes(u32 address, u32 size) {
    if (const Block* block = (*base_snapshot_)[address / block_size].get()) {
        std::copy_n(block->data() + address % block_size, size, data() + address);
    } else {
        std::fill_n(data() + address, size, 0);
    }
}

void Memory::restore_snapshot(const Snapshot& snapshot) {
    if (snapshot != base_snapshot_) {
        const Snapshot previous = std::exchange(base_snapshot_, snapshot);
        for (u32 index = 0; index < snapshot->size(); ++index) {
            if ((*snapshot)[index] != (*previous)[index]) restore_bytes(index * block_size, block_size);
        }
    }
    for (const u32 address : dirty_pages_) {
        restore_bytes(address, page_size);
        if (address + page_size < size_) restore_bytes(address + page_size, max_overhang);
    }
    clear_dirty_flags();
}

}  // namespace wick::bench::st
