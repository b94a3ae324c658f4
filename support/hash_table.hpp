// An open-addressing hash table with linear probing, for lookups that run once or more for each source line.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "support/bytes.hpp"

namespace wick {

/// Returns a 32-bit multiplicative hash of `word`.
constexpr u32 hash_word(u64 word) { return static_cast<u32>(word * 0x9E3779B97F4A7C15 >> 32); }

/// Maps keys to indexes in an array that the caller owns. The table stores only hashes and indexes: the caller hashes
/// the key, and compares it in an `is_match(index)` predicate. Entries cannot be removed.
///
/// With `FixedSlotCount` 0 the table grows on the heap. Any other value, a power of two greater than the entry count,
/// gives inline storage that can be filled at compile time.
template <std::size_t FixedSlotCount = 0>
class HashTable {
public:
    static constexpr u32 not_found = ~u32{0};

    constexpr HashTable() {
        if constexpr (is_growable) slots_.resize(64);
    }

    /// Returns the index of the entry with `hash` that satisfies `is_match`, or `not_found`.
    template <typename Predicate>
    constexpr u32 find(u32 hash, Predicate is_match) const {
        return slots_[find_slot(hash, is_match)].index_plus_one - 1;
    }

    /// Returns the same index as `find`. If there is no such entry, stores and returns the result of `make_entry()`.
    template <typename Predicate, typename Factory>
    constexpr u32 find_or_insert(u32 hash, Predicate is_match, Factory make_entry) {
        Slot& slot = slots_[find_slot(hash, is_match)];
        if (slot.index_plus_one != 0) return slot.index_plus_one - 1;
        const u32 index = make_entry();
        slot = {hash, index + 1};
        if constexpr (is_growable) {
            if (++entry_count_ * 2 > slots_.size()) grow();
        }
        return index;
    }

    /// Starts to load the first slot for `hash` into the processor's cache.
    void prefetch_slot(u32 hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

private:
    static constexpr bool is_growable = FixedSlotCount == 0;
    static_assert(is_growable || std::has_single_bit(FixedSlotCount));

    struct Slot {
        u32 hash = 0;
        u32 index_plus_one = 0;  ///< 0 in an empty slot
    };

    /// Returns the slot of the matching entry, or the empty slot that ends its probe sequence.
    template <typename Predicate>
    constexpr std::size_t find_slot(u32 hash, Predicate is_match) const {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t position = hash & mask;; position = (position + 1) & mask) {
            const Slot slot = slots_[position];
            if (slot.index_plus_one == 0 || (slot.hash == hash && is_match(slot.index_plus_one - 1))) return position;
        }
    }

    void grow() {
        std::vector<Slot> old_slots(slots_.size() * (slots_.size() < 4096 ? 4 : 2));
        slots_.swap(old_slots);
        for (const Slot slot : old_slots) {
            if (slot.index_plus_one != 0) slots_[find_slot(slot.hash, [](u32) { return false; })] = slot;
        }
    }

    std::conditional_t<is_growable, std::vector<Slot>, std::array<Slot, FixedSlotCount>> slots_{};
    std::size_t entry_count_ = 0;
};

}  // namespace wick
