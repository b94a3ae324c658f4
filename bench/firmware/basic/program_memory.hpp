// The layout of the memory that a BASIC program and its stack occupy.
#pragma once

#include "bench/firmware/basic/parser.hpp"
#include "bench/firmware/basic/rom_addresses.hpp"

namespace wick::bench::firmware::basic {

constexpr u32 max_line_number = 0x3FFF;

/// Rebuilds the machine stack below RAMTOP: an end marker, and the address of the error handler.
inline void reset_stack(bench::spectrum::HostContext& host) {
    const u32 top = host.peek_word(variable::ramtop);
    host.poke_byte(top, 0x3E);
    host.board.cpu.sp = (top - 1) & 0xFFFF;
    host.push_word(rom::main_4);
    host.poke_word(variable::err_sp, host.board.cpu.sp);
}

/// Returns whether ERR_SP points to the address of an error handler in RAM.
inline bool has_error_handler(const bench::spectrum::HostContext& host) {
    const u32 error_sp = host.peek_word(variable::err_sp);
    return !host.board.memory.is_rom(error_sp) && !host.board.memory.is_rom(host.peek_word(error_sp));
}

/// Ends the program and its variables at `end`, and puts an empty edit line and work space after them.
inline void set_program_end(bench::spectrum::HostContext& host, u32 end) {
    host.poke_byte(end, 0x80);
    host.poke_word(variable::e_line, end + 1);
    host.poke_word(end + 1, 0x8000 | token::enter);
    for (const u32 pointer : {variable::worksp, variable::stkbot, variable::stkend}) host.poke_word(pointer, end + 3);
}

}  // namespace wick::bench::firmware::basic
