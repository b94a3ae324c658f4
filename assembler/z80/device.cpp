#include "assembler/z80/device.hpp"

#include <algorithm>

#include "assembler/z80/diagnostic_ids.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr i64 default_ramtop = 0x5D5B;

void initialize_basic_memory(Device& device, u16 ramtop, ByteView udgs) {
    const linker::object::Snapshot basic = linker::loaders::make_basic_snapshot(Model::spectrum48, ramtop);
    constexpr std::array<u32, 3> banks{5, 2, 0};
    for (u32 slot = 1; slot <= banks.size(); ++slot) {
        if (slot != 1 && slot != ramtop / bank_size && slot != (ramtop - 3U) / bank_size) continue;
        std::copy_n(&basic.ram[banks[slot - 1] * bank_size], bank_size,
                    device.get_page(device.slots[slot].page).begin());
    }
    // System variables whose values in sjasmplus differ from BASIC's: a faster key repeat, and output to the lower
    // screen.
    constexpr auto settings = std::to_array<std::pair<u16, u16>>({
        {0x5C09, 0x0114},  // REPDEL and REPPER
        {0x5C3B, 0x01CC},  // FLAGS and TV FLAG
        {0x5C44, 0},       // NSPPC and PPC
        {0x5C46, 0},       // PPC and SUBPPC
        {0x5C51, 0x5CB6},  // CURCHL
        {0x5C55, 0},       // NXTLIN
        {0x5C6A, 0x0210},  // FLAGS2 and DF SZ
        {0x5C80, 0x005B},  // PR CC
    });
    for (const auto& [address, word] : settings) store_le(&device.get_byte(address), word, 2);
    for (auto address = static_cast<u32>(0x10000 - udgs.size()); const u8 byte : udgs) {
        const bool is_stack = address <= ramtop && address + 3 >= ramtop;
        if (!is_stack) device.get_byte(address) = byte;
        ++address;
    }
    device.ramtop = ramtop;
}

}  // namespace

Device::Device(std::string device_name, u32 size, u32 count, std::span<const i64> pages)
    : name(std::move(device_name)),
      slot_size(size),
      page_count(count),
      slots((0xFFFF + size) / size),
      selected_slot(static_cast<u32>(slots.size() - 1)) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const u32 next_page_index = i == 0 ? 0 : std::min(slots[i - 1].page + 1, count - 1);
        slots[i].page = slots[i].initial_page = i < pages.size() ? static_cast<u32>(pages[i]) : next_page_index;
    }
}

std::optional<Device> Device::make_built_in(std::string_view name, std::optional<i64> ramtop, ByteView udgs) {
    if (name == "NOSLOT64K") return Device(std::string(name), 0x10000, 32, {});
    if (name == "ELEMENT") return Device(std::string(name), 0x2000, 2560, {});
    for (const u32 kibibytes : {48, 128, 256, 512, 1024, 2048, 4096, 8192}) {
        if (name != fmt::format("ZXSPECTRUM{}", kibibytes)) continue;
        constexpr std::array<i64, 4> banks{7, 5, 2, 0};
        const bool is_48k = kibibytes == 48;
        Device device(std::string(name), bank_size, is_48k ? 4 : kibibytes / 16,
                      std::span(banks).first(is_48k ? 0 : 4));
        device.model = is_48k ? Model::spectrum48 : Model::spectrum128;
        if (ramtop != -1) initialize_basic_memory(device, static_cast<u16>(ramtop.value_or(default_ramtop)), udgs);
        return device;
    }
    return std::nullopt;
}

bool Device::has_wrapping_slot() const {
    return std::ranges::contains(slots, OverflowAction::next_page, &Slot::overflow_action);
}

u32 Device::to_slot_index(i64 number) const {
    if (number >= 0 && number < std::ssize(slots)) return static_cast<u32>(number);
    if (number < 0 || number > 0xFFFF || number % slot_size != 0) {
        fail(diag::invalid_paging, "the slot must be a number from 0 to {} or the start address of a slot, not {}",
             slots.size() - 1, number);
    }
    return static_cast<u32>(number) / slot_size;
}

std::span<u8> Device::get_page(u32 number) { return pages_.try_emplace(number, slot_size).first->second; }

}  // namespace wick::assembler::z80
