#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Returns the GEMDOS executable for `program`, which must have been linked with Layout::tos. The value of a
/// symbol is its offset in its segment or, if `has_text_relative_symbols`, in the program.
Bytes write_prg(const object::Program& program, bool has_text_relative_symbols = false);
/// Returns a relocatable Program with exactly three segments (code, data, bss) and the symbols of the DRI table.
object::Program read_prg(ByteView file);

}  // namespace wick::linker::formats
