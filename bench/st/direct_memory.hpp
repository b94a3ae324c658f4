#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "bench/cpu/m68k/state.hpp"
#include "bench/st/memory.hpp"

namespace wick::bench::st {

/// Unchecked access to the mapping of a Memory. It is one pointer, which the CPU core keeps in a host register.
///
/// RAM is shared with the video, so each access waits for a bus slot, which starts at a multiple of 4 cycles.
class DirectMemory {
public:
    using Size = cpu::m68k::Size;
    using Clock = cpu::m68k::Clock;

    explicit DirectMemory(Memory& memory) : bytes_(memory.data()) {}

    /// Loads a word without converting it from big-endian byte order.
    u16 load_raw_word(Clock& clock, std::size_t address) const {
        align_to_bus_slot(clock, Size::word);
        return load_unaligned<u16>(address);
    }
    std::pair<u16, u16> load_raw_words(Clock& clock, std::size_t address) const {
        align_to_bus_slot(clock, Size::longword);
        return {load_unaligned<u16>(address), load_unaligned<u16>(address + 2)};
    }

    u32 load(Clock& clock, Size size, std::size_t address) const {
        align_to_bus_slot(clock, size);
        if (size == Size::byte) return bytes_[address];
        if (size == Size::word) return std::byteswap(load_unaligned<u16>(address));
        return std::byteswap(load_unaligned<u32>(address));
    }

    /// The page of `address` must be dirty.
    void store(Clock& clock, Size size, std::size_t address, u32 value) const {
        align_to_bus_slot(clock, size);
        if (size == Size::byte) store_unaligned(address, static_cast<u8>(value));
        if (size == Size::word) store_unaligned(address, std::byteswap(static_cast<u16>(value)));
        if (size == Size::longword) store_unaligned(address, std::byteswap(value));
    }

    bool is_page_dirty(std::size_t address) const {
        return bytes_[Memory::dirty_flags_offset + address / Memory::page_size] != 0;
    }
    bool is_marked(std::size_t address) const { return bytes_[Memory::marks_offset + address] != 0; }

private:
    static_assert(std::endian::native == std::endian::little);

    template <typename Value>
    Value load_unaligned(std::size_t address) const {
        Value value;
        std::memcpy(&value, bytes_ + address, sizeof value);
        return value;
    }
    template <typename Value>
    void store_unaligned(std::size_t address, Value value) const {
        std::memcpy(bytes_ + address, &value, sizeof value);
    }

    static void align_to_bus_slot(Clock& clock, Size size) { clock.advance_aligned(size == Size::longword ? 8 : 4); }

    u8* bytes_;
};

}  // namespace wick::bench::st
