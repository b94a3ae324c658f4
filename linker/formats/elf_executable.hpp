#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Parses a linked ELF32 file, with its symbols and DWARF line tables. A 68000 program that was linked at address 0 is
/// relocatable, as TOS programs are; its relocations are those that `ld --emit-relocs` keeps.
object::Program read_elf_executable(ByteView file);

}  // namespace wick::linker::formats
