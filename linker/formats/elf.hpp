#pragma once

#include "linker/object/object.hpp"

namespace wick::linker::formats {

bool has_elf_signature(ByteView file);

/// Returns `object` as a relocatable ELF32 file, compatible with GNU binutils for the Z80 and the 68000.
Bytes write_elf(const object::Object& object);
/// Parses a relocatable ELF32 file. The caller sets the `name` of the result.
object::Object read_elf(ByteView file);

}  // namespace wick::linker::formats
