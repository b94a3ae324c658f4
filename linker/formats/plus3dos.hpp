#pragma once

#include "linker/formats/tap.hpp"

namespace wick::linker::formats {

/// Returns a +3DOS file: a 128-byte header with the type and the parameters of `header`, followed by `data`.
Bytes write_plus3dos(const TapeHeader& header, ByteView data);

}  // namespace wick::linker::formats
