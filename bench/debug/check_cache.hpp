// Remembers the accesses and instructions that need no check, so that RuntimeChecker can skip them.
#pragma once

#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "bench/recording.hpp"
#include "support/platform/zeroed_mapping.hpp"

namespace wick::bench::debug {

/// A cache with flags for each address, and a set of properties for each instruction. A missing entry only makes the
/// checker take its slow path, so a copy starts empty.
class CheckCache {
public:
    /// A read of the byte, or a write to it, has no effect on the checker.
    static constexpr u8 clean_read = 1 << static_cast<u8>(AccessKind::read);
    static constexpr u8 clean_write = 1 << static_cast<u8>(AccessKind::write);
    /// The caller defines the meaning of this many bits of an instruction's properties.
    static constexpr unsigned property_count = 40;

    /// Tests whether instructions are cached with a set of properties.
    class InstructionFilter {
    public:
        bool accepts(LinearAddress pc) const { return ((entries_[pc % entry_count] ^ pc) & mask_) == expected_; }

    private:
        friend CheckCache;
        const u64* entries_;
        u64 mask_;
        u64 expected_;
    };

    CheckCache() = default;
    CheckCache(const CheckCache& /*other*/) {}
    CheckCache& operator=(const CheckCache&) = delete;

    /// Returns the index of the first of `accesses` that is not known to be clean, or their count.
    std::size_t find_unclean_access(std::span<const MemoryAccess> accesses) const {
        static constexpr std::array<u32, 5> byte_masks{0, 0x01, 0x0101, 0, 0x01010101};
        const u8* const flags = mapping_.data();
        for (const MemoryAccess& access : accesses) {
            u32 byte_flags;
            std::memcpy(&byte_flags, flags + access.address % address_count, sizeof byte_flags);
            if ((~byte_flags >> static_cast<u8>(access.kind) & byte_masks[access.size]) != 0)
                return &access - accesses.data();
        }
        return accesses.size();
    }

    /// Sets the flags of `address`. A write is never clean while a cached instruction depends on the byte.
    void set_flags(LinearAddress address, u8 flags) {
        u8& stored_flags = get_flags(address);
        if ((stored_flags & is_code) != 0) flags = (flags & ~clean_write) | is_code;
        has_revoked_flags_ |= (stored_flags & ~flags) != 0;
        stored_flags = flags;
    }
    /// Returns whether an access has stopped being clean since the last call.
    bool take_revocation() { return std::exchange(has_revoked_flags_, false); }

    InstructionFilter make_filter(u64 properties) const {
        InstructionFilter filter;
        filter.entries_ = reinterpret_cast<const u64*>(mapping_.data() + entries_offset);
        filter.mask_ = properties << tag_bits | tag_mask;
        filter.expected_ = properties << tag_bits | generation_;
        return filter;
    }
    /// Caches `properties` for the instruction at `pc`, which hold until one of its first `size` bytes changes.
    /// `size` is 1 or 2.
    void add_instruction(LinearAddress pc, u32 size, u64 properties) {
        get_entry(pc) = properties << tag_bits | ((pc ^ generation_) & tag_mask);
        for (u32 i = 0; i < size; ++i) {
            get_flags(pc + i) |= is_code;
            set_flags(pc + i, get_flags(pc + i));
        }
    }
    /// Removes the instructions that depend on the byte at `address`.
    void remove_instructions(LinearAddress address) {
        if ((get_flags(address) & is_code) == 0) return;
        get_flags(address) &= static_cast<u8>(~is_code);
        get_entry(address) = get_entry(address - 1) = 0;
    }
    void remove_all_instructions() {
        if (++generation_ < entry_count) return;
        std::memset(mapping_.data() + entries_offset, 0, entry_count * sizeof(u64));
        generation_ = 1;
    }

private:
    static constexpr u8 is_code = 4;
    static constexpr u32 address_count = 1 << 24;
    /// An entry has the properties above a tag, which is the PC xor the generation. The low bits of the PC are also the
    /// index, so a tag matches only for one PC and one generation.
    static constexpr u32 entry_count = 1 << 20;
    static constexpr unsigned tag_bits = 64 - property_count;
    static constexpr u64 tag_mask = (u64{1} << tag_bits) - 1;
    static constexpr std::size_t entries_offset = address_count + sizeof(u64);

    u8& get_flags(LinearAddress address) { return mapping_.data()[address % address_count]; }
    u64& get_entry(LinearAddress pc) {
        return reinterpret_cast<u64*>(mapping_.data() + entries_offset)[pc % entry_count];
    }

    ZeroedMapping mapping_{entries_offset + entry_count * sizeof(u64)};
    u32 generation_ = 1;
    bool has_revoked_flags_ = false;
};

}  // namespace wick::bench::debug
