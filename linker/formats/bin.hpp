#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Returns the lowest address at which `program` has bytes, or 0 if it has none.
u32 find_origin(const object::Program& program);
/// Returns the memory from the lowest to the highest loaded byte, with `fill` in the gaps.
Bytes write_bin(const object::Program& program, u8 fill = 0);
object::Program read_bin(ByteView file, Cpu cpu, u32 origin);

}  // namespace wick::linker::formats
