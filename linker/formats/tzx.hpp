#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// Writes standard data blocks, which every version 1.`minor_version` of the format has.
Bytes write_tzx(const object::Tape& tape, u8 minor_version = 20);
/// Returns the tape's signal, and the bytes of its standard, turbo and pure data blocks, in playback order.
object::Tape read_tzx(ByteView file);

}  // namespace wick::linker::formats
