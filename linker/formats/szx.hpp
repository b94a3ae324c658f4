#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

Bytes write_szx(const object::Snapshot& snapshot);
object::Snapshot read_szx(ByteView file);

}  // namespace wick::linker::formats
