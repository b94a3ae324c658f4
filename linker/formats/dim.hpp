#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// Reads a .dim image, the format of FastCopy Pro.
object::Floppy read_dim(ByteView file);
Bytes write_dim(const object::Floppy& floppy);

}  // namespace wick::linker::formats
