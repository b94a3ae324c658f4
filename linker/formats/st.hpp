#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// Reads a .st image, which is only the sectors, and infers the geometry from its boot sector and size.
object::Floppy read_st(ByteView file);

}  // namespace wick::linker::formats
