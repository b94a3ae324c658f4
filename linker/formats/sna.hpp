#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// Returns `snapshot` as a .sna file. A 48K file stores PC on the stack, in the two bytes below `sp`.
Bytes write_sna(const object::Snapshot& snapshot);
object::Snapshot read_sna(ByteView file);

}  // namespace wick::linker::formats
