// Reads the disk that accompanies a program, and finds programs on it.
#pragma once

#include <memory>

#include "linker/image.hpp"

namespace wick::bench::session {

/// Reads the disk image at `path`. Throws Error unless it is for a machine with `cpu`.
linker::object::Floppy open_disk(const Path& path, Cpu cpu);

/// Returns the TOS program at `path` on the ST floppy image at `disk_path`, or nullopt if it has no such file.
std::optional<linker::Image> open_program_on_disk(const Path& disk_path, const Path& path);

}  // namespace wick::bench::session
