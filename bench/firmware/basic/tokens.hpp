// The byte codes of tokenised Sinclair BASIC.
#pragma once

#include "support/bytes.hpp"

namespace wick::bench::firmware::basic::token {

constexpr u8 enter = 0x0D;
/// Follows the digits of a number, and is followed by the five bytes of its binary value.
constexpr u8 number = 0x0E;
constexpr u8 first_keyword = 0xA5;

// clang-format off
enum Keyword : u8 {
    rnd = 0xA5, inkey, pi, screen = 0xAA, at = 0xAC, tab, code = 0xAF,
    val, len, sin, cos, tan, asn, acs, atn, ln, exp, int_keyword, sqr, sgn, abs, peek, in,
    usr, str, chr, logical_not, bin, logical_or, logical_and, less_equal, greater_equal, not_equal, then = 0xCB, to, step, def_fn,
    beep = 0xD7, circle, ink, paper, flash, bright, inverse, over, out, lprint,
    stop = 0xE2, read, data, restore, border = 0xE7, dim = 0xE9, rem, for_keyword, go_to, go_sub, input, load,
    list, let, pause, next, poke, print, plot, run, randomize = 0xF9, if_keyword, cls, draw, clear, return_keyword,
};
// clang-format on

}  // namespace wick::bench::firmware::basic::token
