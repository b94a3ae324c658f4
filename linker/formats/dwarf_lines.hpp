#pragma once

#include <libelf.h>

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Adds the source files and lines of `elf`, if it has any, to `program`, which has its segments.
void read_dwarf_lines(Elf* elf, object::Program& program);

}  // namespace wick::linker::formats
