#pragma once

#include <optional>
#include <string_view>

#include "support/target.hpp"

namespace wick::assembler::engine {

/// Converts `png` to the machine's native graphics data, for the INCPNG directive.
///
/// | CPU   | format     | bytes |
/// |-------|------------|-------|
/// | Z80   | screen     | a 256 x 192 picture as the 6,912 bytes of screen memory |
/// | Z80   | sprite     | one bit a pixel, row by row; set where a cell has its ink |
/// | Z80   | mask       | the same layout; set where the picture is transparent |
/// | Z80   | attributes | one byte a cell, row by row |
/// | 68000 | planes     | interleaved bitplanes, row by row: `planes1` to `planes4`, and `planes` for 4 |
/// | 68000 | mask       | one plane; set where the picture is transparent |
/// | 68000 | palette    | 16 ST colour words; `stepalette` for the STE's 4 bits a channel |
/// Throws Error for an unknown `format`, or for the first cell or pixel that the machine cannot display.
Bytes convert_png(Cpu cpu, ByteView png, std::string_view format);

}  // namespace wick::assembler::engine
