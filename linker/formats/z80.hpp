#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// Returns `snapshot` as a version 3 file.
Bytes write_z80(const object::Snapshot& snapshot);
/// Returns whether `file` is a snapshot and not assembly source, which may also have the extension .z80.
bool is_z80_snapshot(ByteView file);
/// Reads a file of version 1, 2 or 3.
object::Snapshot read_z80(ByteView file);

}  // namespace wick::linker::formats
