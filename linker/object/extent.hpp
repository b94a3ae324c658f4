#pragma once

#include "support/target.hpp"

namespace wick::linker::object {

/// The half-open range of linear addresses [`start`, `end`).
struct Extent {
    u64 start = 0;
    u64 end = 0;

    u64 size() const { return end - start; }
    bool overlaps(Extent other) const { return start < other.end && other.start < end; }
};

constexpr u32 bank_size = 0x4000;
/// The address at which a 128K Spectrum maps the selected bank.
constexpr u32 paged_address = 0xC000;

constexpr Extent make_extent(u32 address, Bank bank, u32 size) {
    return {to_linear_address(address, bank), u64{to_linear_address(address, bank)} + size};
}
constexpr Extent get_bank_extent(Bank bank) { return make_extent(0, bank, bank_size); }
/// Returns whether `bank` is accessible only by paging, and so is absent from a 48K.
constexpr bool is_paged_bank(Bank bank) { return bank != no_bank && bank != 5 && bank != 2 && bank != 0; }
constexpr u64 align_up(u64 value, u64 alignment) { return (value + alignment - 1) / alignment * alignment; }

}  // namespace wick::linker::object
