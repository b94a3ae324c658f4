#pragma once

#include "linker/formats/trd.hpp"

namespace wick::linker::formats {

/// Reads a .scl archive, which holds the files of a TR-DOS disk.
TrdosDisk read_scl(ByteView file);
/// Omits the deleted files of `disk`, and its label. Throws Error if the files do not fit on a disk.
Bytes write_scl(const TrdosDisk& disk);

}  // namespace wick::linker::formats
