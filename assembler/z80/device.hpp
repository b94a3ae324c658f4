#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/target.hpp"

namespace wick::assembler::z80 {

constexpr u32 bank_size = 0x4000;

/// The memory of the machine that DEVICE selects: its pages, and the slots of the address space that they are mapped
/// to.
class Device {
public:
    /// The action when code extends past the end of a slot.
    enum class OverflowAction : u8 { none, error, warning, next_page };
    struct Slot {
        u32 page = 0;
        u32 initial_page = 0;
        OverflowAction overflow_action = OverflowAction::none;
    };

    /// `pages` holds the initial page of each slot. A slot that it omits gets the page after that of the previous slot.
    Device(std::string device_name, u32 size, u32 count, std::span<const i64> pages);
    /// Returns sjasmplus's device `name`, or none. A Spectrum has BASIC's system variables and stack unless `ramtop` is
    /// -1. It then has the user-defined graphics `udgs` too, which may be empty.
    static std::optional<Device> make_built_in(std::string_view name, std::optional<i64> ramtop, ByteView udgs);

    Slot& get_slot(u32 address) { return slots[address / slot_size]; }
    const Slot& get_slot(u32 address) const { return slots[address / slot_size]; }
    bool has_wrapping_slot() const;
    /// Converts a slot number or a slot's start address to the slot index. Throws Error for any other `number`.
    u32 to_slot_index(i64 number) const;
    /// Returns the offset of `address` within the concatenated pages, with the current paging.
    u32 to_page_offset(u32 address) const { return get_slot(address).page * slot_size + address % slot_size; }

    std::span<u8> get_page(u32 number);
    u8& get_byte(u32 address) { return get_page(get_slot(address).page)[address % slot_size]; }

    std::string name;  ///< in upper case
    u32 slot_size;
    u32 page_count;
    std::vector<Slot> slots;
    u32 selected_slot;
    std::optional<Model> model;  ///< none unless the device is a Spectrum
    std::optional<u16> ramtop;

private:
    std::map<u32, Bytes> pages_;  ///< allocated on first access
};

}  // namespace wick::assembler::z80
