#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

Bytes write_msa(const object::Floppy& floppy);
object::Floppy read_msa(ByteView file);

}  // namespace wick::linker::formats
