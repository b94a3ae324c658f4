#include "bench/firmware/tos/keyboard.hpp"

#include "bench/firmware/tos/rom.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u8 first_header = 0xF6;

// The addresses of the fields of the keyboard's IOREC structure.
constexpr u32 queue_buffer = sysvar::keyboard_iorec;
constexpr u32 queue_size = sysvar::keyboard_iorec + 4;
constexpr u32 queue_head = sysvar::keyboard_iorec + 6;
constexpr u32 queue_tail = sysvar::keyboard_iorec + 8;

enum Modifier : u8 { right_shift = 1, left_shift = 2, control = 4, alternate = 8, caps_lock = 16 };

constexpr u8 to_modifier(u32 scan_code) {
    switch (scan_code) {
    case 0x36: return right_shift;
    case 0x2A: return left_shift;
    case 0x1D: return control;
    case 0x38: return alternate;
    case 0x3A: return caps_lock;
    default: return 0;
    }
}

u32 get_next_slot(Guest& guest, u32 index_field) {
    const u32 next = guest.read_word(index_field) + 4;
    return next < guest.read_word(queue_size) ? next : 0;
}

void queue_key(Guest& guest, u32 scan_code, u32 modifiers) {
    const bool is_shifted = (modifiers & (left_shift | right_shift)) != 0;
    const u32 table = is_shifted ? 1 : (modifiers & caps_lock) != 0 ? 2 : 0;
    u32 character = guest.read_byte(guest.read_long(sysvar::key_tables + 4 * table) + scan_code);
    if ((modifiers & control) != 0) character = character == '\r' ? '\n' : character & 0x1F;
    if ((modifiers & alternate) != 0 && is_letter(static_cast<char>(character))) character = 0;
    const bool is_function_key = scan_code >= 0x3B && scan_code <= 0x44;
    if (is_shifted && is_function_key) scan_code += 0x19;
    const bool reports_modifiers = (guest.read_byte(sysvar::conterm) & 8) != 0;

    const u32 slot = get_next_slot(guest, queue_tail);
    if (slot == guest.read_word(queue_head)) return;
    guest.write_long(guest.read_long(queue_buffer) + slot,
                     (reports_modifiers ? modifiers << 24 : 0) | scan_code << 16 | character);
    guest.write_word(queue_tail, slot);
}

void process_scan_code(Guest& guest, u8 byte) {
    const bool is_release = byte >= 0x80;
    const u32 modifiers = guest.read_byte(sysvar::kbshift);
    const u32 modifier = to_modifier(byte & 0x7F);
    if (modifier == caps_lock) {
        if (!is_release) guest.write_byte(sysvar::kbshift, modifiers ^ caps_lock);
    } else if (modifier != 0) {
        guest.write_byte(sysvar::kbshift, is_release ? modifiers & ~modifier : modifiers | modifier);
    } else if (!is_release) {
        queue_key(guest, byte, modifiers);
    }
}

}  // namespace

void KeyboardDriver::install_handlers(Guest& guest) {
    const Rom& rom = Rom::get_instance();
    for (u32 vector = sysvar::keyboard_vectors; vector < sysvar::ikbdsys; vector += 4)
        guest.write_long(vector, rom.return_from_routine);
    guest.write_long(sysvar::ikbdsys, rom.handle_keyboard);
    guest.write_long(queue_buffer, sysvar::key_buffer);
    guest.write_word(queue_size, 256);
    restore_key_tables(guest);
}

void KeyboardDriver::restore_key_tables(Guest& guest) {
    guest.write_long(sysvar::key_tables, Rom::get_instance().unshifted_keys);
    guest.write_long(sysvar::key_tables + 4, Rom::get_instance().shifted_keys);
    guest.write_long(sysvar::key_tables + 8, Rom::get_instance().caps_lock_keys);
}

std::optional<KeyboardDriver::Packet> KeyboardDriver::receive_byte(Guest& guest, u8 byte) {
    if (remaining_count_ != 0) {
        guest.write_byte(write_address_++, byte);
        if (--remaining_count_ == 0) return Packet{packet_, guest.read_long(vector_)};
    } else if (byte >= first_header) {
        begin_packet(guest, byte);
    } else {
        process_scan_code(guest, byte);
    }
    return std::nullopt;
}

/// Starts a packet. Its handler receives `header` only in a relative mouse packet or a joystick event.
void KeyboardDriver::begin_packet(Guest& guest, u8 header) {
    const auto expect_packet = [&](u32 vector, u32 packet, u32 offset, u32 count) {
        vector_ = vector;
        packet_ = packet;
        write_address_ = packet + offset;
        remaining_count_ = count;
        if (offset != 0) guest.write_byte(packet, header);
    };
    switch (header) {
    case 0xF6: return expect_packet(sysvar::statvec, sysvar::keyboard_packet, 0, 7);
    case 0xF7: return expect_packet(sysvar::mousevec, sysvar::keyboard_packet, 0, 5);
    case 0xFC: return expect_packet(sysvar::clockvec, sysvar::keyboard_packet, 0, 6);
    case 0xFD: return expect_packet(sysvar::joyvec, sysvar::joystick_packet, 0, 2);
    case 0xFE: return expect_packet(sysvar::joyvec, sysvar::joystick_packet, 1, 1);
    case 0xFF: return expect_packet(sysvar::joyvec, sysvar::joystick_packet, 2, 1);
    default: return expect_packet(sysvar::mousevec, sysvar::keyboard_packet, 1, 2);
    }
}

bool KeyboardDriver::has_key(Guest& guest) { return guest.read_word(queue_head) != guest.read_word(queue_tail); }

u32 KeyboardDriver::take_key(Guest& guest) {
    const u32 slot = get_next_slot(guest, queue_head);
    guest.write_word(queue_head, slot);
    return guest.read_long(guest.read_long(queue_buffer) + slot);
}

}  // namespace wick::bench::firmware::tos
