#include "bench/firmware/tos/chips.hpp"

#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u32 first_mfp_vector = 0x100;

constexpr u32 get_channel_register(u32 register_a, u32 number) {
    return (number & 8) != 0 ? register_a : register_a + 2;
}
constexpr u32 get_channel_bit(u32 number) { return 1U << number % 8; }

}  // namespace

void set_video_base(Guest& guest, u32 address) {
    guest.write_byte(port::video_base_high, address >> 16);
    guest.write_byte(port::video_base_middle, address >> 8);
    if (guest.get_board().is_ste()) guest.write_byte(port::video_base_low, address);
}

void enable_mfp_interrupt(Guest& guest, u32 number) {
    for (const u32 register_a : {port::mfp_enable, port::mfp_mask}) {
        const u32 address = get_channel_register(register_a, number);
        guest.write_byte(address, guest.read_byte(address) | get_channel_bit(number));
    }
}

void disable_mfp_interrupt(Guest& guest, u32 number) {
    for (const u32 register_a : {port::mfp_mask, port::mfp_enable}) {
        const u32 address = get_channel_register(register_a, number);
        guest.write_byte(address, guest.read_byte(address) & ~get_channel_bit(number));
    }
    // In these two registers, writing a 0 clears a bit and writing a 1 has no effect.
    for (const u32 register_a : {port::mfp_pending, port::mfp_in_service}) {
        guest.write_byte(get_channel_register(register_a, number), ~get_channel_bit(number));
    }
}

void install_mfp_interrupt(Guest& guest, u32 number, u32 handler) {
    disable_mfp_interrupt(guest, number);
    guest.write_long(first_mfp_vector + 4 * (number & 15), handler);
    enable_mfp_interrupt(guest, number);
}

void set_timer(Guest& guest, u32 timer, u32 control, u32 data) {
    // Timers C and D share a control register. For Timer C, `control` is already shifted into the high 4 bits.
    const u32 address = port::timer_control + 2 * std::min(timer, 2U);
    const u32 preserved_bits = timer < 2 ? 0 : guest.read_byte(address) & (timer == 2 ? 0x0F : 0xF0);
    guest.write_byte(address, preserved_bits);
    guest.write_byte(port::timer_data + 2 * timer, data);
    guest.write_byte(address, preserved_bits | control);
}

u32 get_timer_channel(u32 timer) { return std::array{13U, 8U, 5U, 4U}[timer]; }

u8 get_sound_register(Guest& guest, u32 number) {
    guest.write_byte(port::sound_select, number & 15);
    return guest.read_byte(port::sound_select);
}

void set_sound_register(Guest& guest, u32 number, u32 value) {
    guest.write_byte(port::sound_select, number & 15);
    guest.write_byte(port::sound_data, value);
}

void SoundListPlayer::run_tick(Guest& guest) {
    constexpr u32 mixer = 7;
    constexpr u32 port_directions = 0xC0;
    constexpr u8 load_counter = 0x80;
    constexpr u8 sweep = 0x81;
    // Without this limit, a list with no terminator would read all zeroed memory in one tick.
    constexpr int max_command_count = 256;

    if (next_address == 0) return;
    if (delay != 0) {
        --delay;
        return;
    }
    for (int command_count = 0; command_count < max_command_count; ++command_count) {
        const u8 command = guest.read_byte(next_address);
        const u8 operand = guest.read_byte(next_address + 1);
        if (command == sweep) {
            counter = static_cast<u8>(counter + guest.read_byte(next_address + 2));
            set_sound_register(guest, operand, counter);
            if (counter == guest.read_byte(next_address + 3)) next_address += 4;
            return;
        }
        next_address += 2;
        if (command == mixer) {
            set_sound_register(guest, mixer,
                               (get_sound_register(guest, mixer) & port_directions) | (operand & ~port_directions));
        } else if (command < load_counter) {
            set_sound_register(guest, command, operand);
        } else if (command == load_counter) {
            counter = operand;
        } else {
            delay = operand;
            if (operand == 0) next_address = 0;
            return;
        }
    }
}

}  // namespace wick::bench::firmware::tos
