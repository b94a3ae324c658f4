#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <span>
#include <vector>

#include "support/bytes.hpp"
#include "support/platform/zeroed_mapping.hpp"

namespace wick::bench::st {

/// A reason for the CPU to leave the fast path before the instruction at an address.
enum class Mark : u8 { breakpoint = 1, host_routine = 2 };

/// The RAM, with dirty-page tracking for snapshots, and a byte of marks for each address.
///
/// The RAM, the marks and the dirty flags are at fixed offsets in one mapping, so the CPU core needs only one pointer.
class Memory {
    static constexpr u32 block_size = 4096;
    using Block = std::array<u8, block_size>;

public:
    static constexpr u32 max_size = 4 << 20;
    static constexpr u32 page_size = 256;
    /// A write that starts in a dirty page may end this many bytes after the page without dirtying the next.
    static constexpr u32 max_overhang = 64;
    static constexpr u32 max_watched_size = 1024;
    /// The mapping starts with a byte for each of the 68000's 2^24 addresses, which is zero where there is no memory.
    static constexpr u32 marks_offset = 1 << 24;
    static constexpr u32 dirty_flags_offset = 2 * marks_offset;

    /// The immutable contents of the RAM, as blocks that are shared between snapshots. A null block is all zeros.
    using Snapshot = std::shared_ptr<const std::vector<std::shared_ptr<const Block>>>;

    explicit Memory(u32 size);
    /// Copies the contents, the dirty pages and the marks of `other`, which must have the same size.
    void copy_from(const Memory& other);
    /// Sets the RAM to zeros, and keeps the marks.
    void clear();

    u32 size() const { return size_; }
    ByteView get_bytes() const { return {mapping_.data(), size_}; }
    /// Returns the start of the mapping. The caller may write only to dirty pages.
    u8* data() { return mapping_.data(); }
    /// Marks the pages of `size` bytes at `address` as dirty, and returns those bytes for writing.
    std::span<u8> get_writable_bytes(u32 address, u32 size) {
        for (u32 page = address / page_size; page * page_size < address + size; ++page) {
            if (get_dirty_flag(page) == 0) mark_dirty(page);
        }
        return {data() + address, size};
    }

    /// Makes the pages of `size` bytes at `address` read as clean in the mapping, so that the CPU's fast path does not
    /// write to them. Replaces the previous range. `size` must be at most `max_watched_size`.
    void watch_writes(u32 address, u32 size);
    bool is_watched(u32 address) const { return address / page_size - first_watched_page_ < watched_page_count_; }
    bool overlaps_watched_pages(u32 lowest_address, u32 highest_address) const {
        return watched_page_count_ != 0 && highest_address / page_size >= first_watched_page_ &&
               lowest_address / page_size < first_watched_page_ + watched_page_count_;
    }

    void set_mark(u32 address, Mark mark, bool is_set) {
        marked_blocks_[address / block_size] = true;
        u8& marks = data()[marks_offset + address];
        marks = static_cast<u8>((marks & ~static_cast<u8>(mark)) | (is_set ? static_cast<u8>(mark) : 0));
    }
    bool has_mark(u32 address, Mark mark) const {
        return (mapping_.data()[marks_offset + address] & static_cast<u8>(mark)) != 0;
    }

    /// Returns the current contents. Copies only the blocks that were written since the last snapshot or restore.
    Snapshot take_snapshot();
    /// Restores a snapshot of a Memory of the same size. For the one last taken or restored, copies only dirty pages.
    void restore_snapshot(const Snapshot& snapshot);
    /// Returns the addresses of the pages that were written since the last snapshot or restore, unsorted.
    std::span<const u32> get_dirty_pages() const { return dirty_pages_; }

private:
    u8& get_mapped_flag(u32 page) { return data()[dirty_flags_offset + page]; }
    u8& get_dirty_flag(u32 page) {
        return is_watched(page * page_size) ? watched_flags_[page - first_watched_page_] : get_mapped_flag(page);
    }
    void mark_dirty(u32 page);
    void clear_dirty_flags();
    Snapshot make_zero_snapshot() const;
    /// Copies `size` bytes at `address` from `base_snapshot_`. They must be within one block.
    void restore_bytes(u32 address, u32 size);

    ZeroedMapping mapping_{dirty_flags_offset + max_size / page_size};
    u32 size_;
    Snapshot base_snapshot_;  ///< equals the RAM outside the dirty pages and their overhangs
    std::vector<u32> dirty_pages_;
    u32 first_watched_page_ = 0, watched_page_count_ = 0;
    std::array<u8, max_watched_size / page_size + 1> watched_flags_{};  ///< the dirty flags of the watched pages
    std::bitset<marks_offset / block_size> marked_blocks_;              ///< the blocks in which a mark was ever set
};

}  // namespace wick::bench::st
