#include "bench/st/memory_controller.hpp"

#include <algorithm>
#include <bit>

namespace wick::bench::st {
namespace {

constexpr u32 medium_bank_size = 512 << 10;
constexpr u32 large_bank_size = 2 << 20;

/// Each bank has a field of two bits, which selects 128 KB, 512 KB or 2 MB. Bank 0 has bits 3 and 2.
u32 get_configured_size(u8 configuration, u32 bank) {
    return (128U << 10) << 2 * std::min(u32{configuration} >> (2 - 2 * bank) & 3, 2U);
}

/// Returns the number of row address bits, which is also that of column address bits, in a bank of `size` bytes.
u32 get_row_bit_count(u32 size) { return static_cast<u32>(std::countr_zero(size)) / 2; }

}  // namespace

MemoryController::MemoryController(u32 ram_size, bool is_ste) : is_ste_(is_ste) {
    const u32 first_size = ram_size >= large_bank_size ? large_bank_size : medium_bank_size;
    bank_sizes_ = {first_size, ram_size - first_size};
}

u8 MemoryController::get_matching_configuration() const {
    const auto get_field = [](u32 size) { return size == large_bank_size ? 2 : size == medium_bank_size ? 1 : 0; };
    return static_cast<u8>(get_field(bank_sizes_[0]) << 2 | get_field(bank_sizes_[1]));
}

bool MemoryController::is_identity_mapping(u8 configuration) const {
    return get_configured_size(configuration, 0) == bank_sizes_[0] &&
           (bank_sizes_[1] == 0 || get_configured_size(configuration, 1) == bank_sizes_[1]);
}

std::optional<u32> MemoryController::translate_address(u32 address, u8 configuration) const {
    const u32 bank = address < get_configured_size(configuration, 0) ? 0 : 1;
    const u32 offset = address - bank * get_configured_size(configuration, 0);
    const u32 configured_size = get_configured_size(configuration, bank);
    const u32 fitted_size = bank_sizes_[bank];
    if (offset >= configured_size || fitted_size == 0) return std::nullopt;
    const u32 bank_start = bank * bank_sizes_[0];
    // The STE alternates address bits between row and column, so only the highest ones are lost.
    if (is_ste_) return bank_start + offset % fitted_size;
    // The ST splits the word address into two halves, and a smaller chip ignores the highest bits of each.
    const u32 configured_bits = get_row_bit_count(configured_size);
    const u32 fitted_bits = get_row_bit_count(fitted_size);
    const u32 mask = (1U << std::min(configured_bits, fitted_bits)) - 1;
    const u32 word = (offset / 2 & mask) | (offset / 2 >> configured_bits & mask) << fitted_bits;
    return bank_start + 2 * word + offset % 2;
}

}  // namespace wick::bench::st
