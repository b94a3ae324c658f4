#pragma once

#include "bench/firmware/image.hpp"

namespace wick::bench::firmware::tos {

const FirmwareImage& get_built_in_tos();
const FirmwareImage& get_cartridge();

/// The ROM image of the built-in TOS, and the addresses of the labels in rom/tos.s.
class Rom {
public:
    static const Rom& get_instance();

    /// The word that marks a host routine in the ROM: an ILLEGAL instruction.
    static constexpr u32 host_routine_marker = 0x4AFC;

    Bytes ste_image;
    /// A copy of `ste_image` with the version number of an ST's TOS, which programs use to detect the model.
    Bytes st_image;
    std::vector<u32> host_routine_addresses;

    u32 restart = find_label("restart");
    u32 exit_to_desktop = find_label("exit_to_desktop");
    u32 boot_sector_returned = find_label("boot_sector_returned");
    u32 call_returned = find_label("call_returned");
    u32 unhandled_exception = find_label("unhandled_exception");
    u32 unhandled_interrupt = find_label("unhandled_interrupt");
    u32 gemdos = find_label("gemdos");
    u32 leave_gemdos = find_label("leave_gemdos");
    u32 call_termination_handler = find_label("call_termination_handler");
    u32 bios_trap = find_label("bios_trap");
    u32 bios = find_label("bios");
    u32 xbios_trap = find_label("xbios_trap");
    u32 xbios = find_label("xbios");
    u32 charge_bios_cycles = find_label("charge_bios_cycles");
    u32 leave_bios = find_label("leave_bios");
    u32 call_driver = find_label("call_driver");
    u32 drivers = find_label("drivers");
    u32 gem = find_label("gem");
    u32 line_a = find_label("line_a");
    u32 charge_cycles = find_label("charge_cycles");
    u32 return_from_exception = find_label("return_from_exception");
    u32 supexec = find_label("supexec");
    u32 vsync = find_label("vsync");
    u32 change_resolution = find_label("change_resolution");
    u32 set_resolution = find_label("set_resolution");
    u32 send_bytes = find_label("send_bytes");
    u32 horizontal_blank = find_label("horizontal_blank");
    u32 vertical_blank = find_label("vertical_blank");
    u32 timer_c = find_label("timer_c");
    u32 play_sound = find_label("play_sound");
    u32 acia = find_label("acia");
    u32 handle_keyboard = find_label("handle_keyboard");
    u32 process_keyboard_byte = find_label("process_keyboard_byte");
    u32 handle_mouse = find_label("handle_mouse");
    u32 return_from_routine = find_label("return_from_routine");
    u32 end_of_code = find_label("end_of_code");
    u32 unshifted_keys = find_label("unshifted_keys");
    u32 shifted_keys = find_label("shifted_keys");
    u32 caps_lock_keys = find_label("caps_lock_keys");
    u32 fonts = find_label("fonts");
    u32 small_bitmap = find_label("small_bitmap");
    u32 large_bitmap = find_label("large_bitmap");

    /// Returns pixel row `row` of `character` in the font whose `height` is 8 or 16.
    u8 get_glyph_row(u8 character, u32 height, u32 row) const;

private:
    Rom();
    static u32 find_label(std::string_view name) { return get_built_in_tos().get_label_address(name); }
};

}  // namespace wick::bench::firmware::tos
