// The addresses of Sinclair BASIC's ROM routines and system variables, under their published names.
#pragma once

#include "support/bytes.hpp"

namespace wick::bench::firmware::basic {

/// Addresses that the built-in ROM shares with Sinclair's and with OpenSE BASIC.
namespace rom {
constexpr u32 reset = 0x0000, error = 0x0008, print_a = 0x0010, mask_int = 0x0038, ret = 0x0052;
constexpr u32 ld_start = 0x056C, ld_end = 0x05E2, ld_block = 0x0802;
constexpr u32 cls = 0x0D6B, cls_lower = 0x0D6E, main_exec = 0x12A2, main_1 = 0x12A9, main_4 = 0x1303;
constexpr u32 print_a_2 = 0x15F2, chan_open = 0x1601, stmt_ret = 0x1B76, set_permanent = 0x1CAD, pause = 0x1F3D;
constexpr u32 beeper = 0x03B5, border = 0x229B, stack_bc = 0x2D2B, calculator_re_entry = 0x3365, font = 0x3D00;
constexpr u32 temps = 0x0D4D, plot_colours = 0x1CC0, plot_sub = 0x22E5, draw_line = 0x24BA;
constexpr u32 fp_calc = 0x0028, stk_store = 0x2AB6;
/// The value of HL' during a USR call.
constexpr u32 usr_continuation = 0x2758;
}  // namespace rom

/// System variables.
namespace variable {
constexpr u32 bankm = 0x5B5C, first = 0x5C00, last_k = 0x5C08, err_nr = 0x5C3A, flags = 0x5C3B, err_sp = 0x5C3D;
constexpr u32 newppc = 0x5C42, nsppc = 0x5C44;
constexpr u32 ppc = 0x5C45, vars = 0x5C4B, chans = 0x5C4F, prog = 0x5C53, nxtlin = 0x5C55, e_line = 0x5C59;
constexpr u32 ch_add = 0x5C5D, worksp = 0x5C61, stkbot = 0x5C63, stkend = 0x5C65, seed = 0x5C76, udg = 0x5C7B;
constexpr u32 curchl = 0x5C51, bordcr = 0x5C48, attr_p = 0x5C8D, attr_t = 0x5C8F, ramtop = 0x5CB2;
constexpr u32 frames = 0x5C78, coords = 0x5C7D, keypad_timer = 0x5B89, end_of_channels = 0x5CCB;
/// The address after the channels, an empty program and a few entries of the calculator's stack.
constexpr u32 end = 0x5D00;
/// The bit of FLAGS that is set while LAST_K holds an unread key.
constexpr u8 new_key_flag = 0x20;
/// The bit of FLAGS that is set in 128 BASIC and +3 BASIC.
constexpr u8 basic_128_flag = 0x10;
}  // namespace variable

}  // namespace wick::bench::firmware::basic
