#pragma once

#include "linker/object/program.hpp"
#include "support/files.hpp"

namespace wick::linker::formats {

/// Parses the Intel HEX file `text`, which was read from `path`. The entry point is that of its start record, or else
/// its lowest address.
object::Program read_intel_hex(std::string_view text, Cpu cpu, const Path& path);

}  // namespace wick::linker::formats
