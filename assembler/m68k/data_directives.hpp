#pragma once

#include "assembler/m68k/line_parser.hpp"

namespace wick::assembler::m68k {

/// Returns the byte count of one item of DC, DS or RS. Throws Error if `line.suffix` is not a size.
u32 get_item_size(const LineParser& line);

/// Converts a real expression that contains only literals, such as `1.5` or `-2.5*3`, to the bits of a 32-bit float, as
/// Devpac and vasm do for a long. Returns any other `expr` unchanged.
Expression convert_real_literal(MotorolaFrontEnd& front, const Expression& expr);

}  // namespace wick::assembler::m68k
