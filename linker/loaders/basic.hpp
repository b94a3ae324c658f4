#pragma once

#include <string>

#include "linker/object/extent.hpp"

/// The memory map and the tokens of Sinclair BASIC, for the tape, disk and snapshot generators.
namespace wick::linker::loaders::basic {

constexpr object::Extent screen_extent{0x4000, 0x5B00};
/// The printer buffer on a 48K, and additional system variables on the other models.
constexpr object::Extent printer_buffer{0x5B00, 0x5C00};
constexpr object::Extent system_variables{0x5C00, 0x5CCB};
constexpr u16 bankm = 0x5B5C;  ///< the 128K ROMs' copy of the paging port
constexpr u16 udg_address = 0xFF58;
constexpr u16 paging_port = 0x7FFD;

/// Returns the paging port value that selects the 48K ROM and maps `bank` at $C000.
constexpr u8 make_paging_value(Bank bank) { return static_cast<u8>(0x10 | (bank == no_bank ? 0 : bank)); }

enum Token : char {
    val_token = '\xB0',
    code_token = '\xAF',
    usr_token = '\xC0',
    out_token = '\xDF',
    rem_token = '\xEA',
    load_token = '\xEF',
    poke_token = '\xF4',
    randomize_token = '\xF9',
    clear_token = '\xFD',
};

/// Returns the tokenised `VAL "value"`, which is shorter than a numeric literal with its five-byte binary form.
std::string format_basic_number(u64 value);
/// Appends the tokenised statements `text` to `program` as line number `line`.
void append_basic_line(Bytes& program, u16 line, std::string_view text);

}  // namespace wick::linker::loaders::basic
