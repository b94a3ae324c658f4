#include "bench/spectrum/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace wick::bench::spectrum {

namespace {

constexpr std::array<Bank, 8> banks_in_order{5, 2, 0, 1, 3, 4, 6, 7};

}  // namespace

Memory::Memory(Model model, ByteView rom)
    : timing_(get_timing(model)),
      ram_size_((model == Model::spectrum48 ? 3 : 8) * bank_size),
      rom_count_(static_cast<u32>(rom.size() / bank_size)) {
    std::ranges::copy(rom, &bytes_[get_bank_offset(first_rom)]);
    apply_paging({});
}

void Memory::clear_ram() { std::fill_n(bytes_.begin(), ram_size_, 0); }

void Memory::fill_ram(ByteView banks) {
    for (const Bank bank : std::span(banks_in_order).first(ram_size_ / bank_size)) {
        std::copy_n(&banks[bank * bank_size], bank_size, &bytes_[get_bank_offset(bank)]);
    }
}

void Memory::apply_paging(Paging paging) {
    static constexpr std::array<std::array<u32, 4>, 4> all_ram_layouts{
        {{0, 1, 2, 3}, {4, 5, 6, 7}, {4, 5, 6, 3}, {4, 7, 6, 3}}};
    paging_ = paging;
    rom_bank_ = is_trdos_paged_in() ? trdos_bank : first_rom + (paging.get_rom_index() & (rom_count_ - 1));
    const std::array<u32, 4> banks = paging.is_all_ram() ? all_ram_layouts[paging.port_1ffd >> 1 & 3]
                                                         : std::array{rom_bank_, 5U, 2U, paging.port_7ffd & 7U};
    const std::array<u32, 4> previous_banks = std::exchange(banks_, banks);
    if ((previous_banks[0] >= first_rom) != is_rom(0)) {
        for (u32 page = 0; page < pages_per_bank; ++page) update_page_stops(page);
    }
    for (u32 slot = 0; slot < 4; ++slot) {
        if (banks[slot] != previous_banks[slot]) map_slot(slot);
    }
    if (banks[0] != previous_banks[0]) update_guards();
}

void Memory::load_trdos_rom(ByteView rom) {
    std::ranges::copy(rom.first(bank_size), &bytes_[get_bank_offset(trdos_bank)]);
}

void Memory::set_beta_state(BetaState state) {
    if (state == beta_state_) return;
    beta_state_ = state;
    for (u32 page = 0; page < pages_per_bank; ++page) update_page_stops(page);
    apply_paging(paging_);
    update_guards();
}

void Memory::toggle_contention() {
    is_contention_enabled_ = !is_contention_enabled_;
    for (u32 slot = 0; slot < 4; ++slot) {
        if (is_contended(banks_[slot]) || is_screen_bank(banks_[slot])) map_slot(slot);
    }
}

void Memory::map_slot(u32 slot) {
    const u32 bank = banks_[slot];
    const bool rom = bank >= first_rom;
    const bool contended = is_contention_enabled_ && is_contended(bank);
    const Offset start = slot * bank_size;
    read_map_[slot] = get_bank_offset(bank) - start + (contended ? slow_flag : 0);
    const bool has_slow_writes = contended || (is_contention_enabled_ && is_screen_bank(bank));
    write_map_[slot] = get_bank_offset(rom ? sink_bank : bank) - start + (has_slow_writes ? slow_flag : 0);
    linear_address_map_[slot] = rom ? 0 : to_linear_address(0, static_cast<Bank>(bank)) - slot * bank_size;
    std::fill_n(&has_internal_contention_[slot * pages_per_bank], pages_per_bank,
                contended && timing_.has_ferranti_ula);
    if (code_window.start / bank_size == slot) code_window.close();
}

void Memory::update_guards() {
    for (u32 slot = 0; slot < 4; ++slot) {
        const GuardedRegion slot_region = banks_[slot] >= first_rom ? GuardedRegion::rom : GuardedRegion::ram;
        guarded_pages_[slot] = guarded_region_ == slot_region || (slot != 0 && is_trdos_paged_in()) ? ~u64{0} : 0;
    }
    if (is_trdos_entry(trdos_entry_page * page_size)) guarded_pages_[0] |= u64{1} << trdos_entry_page;
}

void Memory::set_guarded_region(GuardedRegion region) {
    if (region == guarded_region_) return;
    guarded_region_ = region;
    update_guards();
}

void Memory::set_stops(StopKind kind, u32 address, u32 count, bool is_enabled) {
    AddressSet& addresses = stops_[static_cast<u8>(kind)];
    const u32 end = address + count;
    for (u32 position = address; position < end; position = (position | 63) + 1) {
        const u64 mask = ~u64{0} >> (64 - std::min(end - position, 64U)) << position % 64;
        addresses[position / 64] = is_enabled ? addresses[position / 64] | mask : addresses[position / 64] & ~mask;
    }
    for (u32 page = address / page_size; page * page_size < end; ++page) update_page_stops(page);
}

void Memory::update_page_stops(u32 page) {
    constexpr u32 words_per_page = page_size / 64;
    // The ROM's traps do not apply to the RAM that a +3 can map at address 0.
    const bool has_traps = page >= pages_per_bank || is_rom(0);
    const AddressSet& traps = get_stop_set(page < pages_per_bank ? get_trap_kind() : StopKind::trap);
    u64 combined_bits = 0;
    for (u32 word = page * words_per_page; word < (page + 1) * words_per_page; ++word) {
        any_stops_[word] = get_stop_set(StopKind::breakpoint)[word] | (has_traps ? traps[word] : 0);
        combined_bits |= any_stops_[word];
    }
    u64& pages = stop_pages_[page / pages_per_bank];
    const u64 page_bit = u64{1} << page % pages_per_bank;
    pages = combined_bits != 0 ? pages | page_bit : pages & ~page_bit;
}

Memory::Offset Memory::get_linear_offset(LinearAddress linear_address) const {
    const std::array<u32, 4> banks{rom_bank_, 5, 2, ram_size_ > 3 * bank_size ? linear_address >> 16 & 7 : 0};
    return get_bank_offset(banks[linear_address / bank_size % 4]) + linear_address % bank_size;
}

Bytes Memory::save_ram() {
    dirty_.fill(0);
    return {bytes_.begin(), bytes_.begin() + ram_size_};
}

void Memory::mark_ram_dirty() { std::fill_n(dirty_.begin(), ram_size_ / page_size, 1); }

void Memory::restore_dirty_pages(ByteView saved_ram) {
    // Few pages are dirty after a short call, so the dirty flags are tested 32 at a time.
    using Group = std::array<u64, 4>;
    for (u32 first = 0; first < ram_size_ / page_size; first += sizeof(Group)) {
        Group group;
        std::memcpy(group.data(), &dirty_[first], sizeof group);
        if ((group[0] | group[1] | group[2] | group[3]) == 0) continue;
        for (u32 word = 0; word < group.size(); ++word) {
            for (u64 dirty_flags = group[word]; dirty_flags != 0; dirty_flags &= dirty_flags - 1) {
                const u32 byte = std::countr_zero(dirty_flags) / 8;
                const u32 page = first + word * 8 + (std::endian::native == std::endian::little ? byte : 7 - byte);
                std::memcpy(&bytes_[page * page_size], &saved_ram[page * page_size], page_size);
            }
        }
        std::memset(&dirty_[first], 0, sizeof group);
    }
}

}  // namespace wick::bench::spectrum
