// The image of the built-in ROM, and look-ups of its entry points, keywords and reports.
#pragma once

#include <optional>
#include <string>

#include "bench/firmware/image.hpp"
#include "support/target.hpp"

namespace wick::bench::firmware::spectrum {
/// Returns the assembled rom/rom.asm. The build generates its definition.
const FirmwareImage& get_spectrum_rom_image();
}  // namespace wick::bench::firmware::spectrum

namespace wick::bench::firmware::spectrum {

/// The code after RST 8 for the report "0 OK".
constexpr u8 report_ok = 0xFF;
constexpr u8 report_stop = 8, report_tape_error = 26;

/// Returns the built-in ROMs of `model`: one, two or four of 16 KiB, of which the last is 48 BASIC.
ByteView get_built_in_rom(Model model);
/// Returns whether `address` is a known routine of the real ROM that the built-in ROM does not implement.
bool is_unimplemented_routine(u32 address);
/// Returns the crash reason for a program that reaches `address`, where the ROM has no routine.
std::string describe_missing_routine(u32 address);
/// Returns that crash reason unless `address` is an entry point of the ROM.
std::optional<std::string> check_rom_entry(u32 address);

/// Returns the text of the keyword whose token is `code`.
std::string get_keyword(u8 code);
/// Returns the report that BASIC displays for RST 8 followed by `code`.
std::string get_report_text(u8 code);

}  // namespace wick::bench::firmware::spectrum
