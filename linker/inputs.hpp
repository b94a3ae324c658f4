#pragma once

#include "linker/link.hpp"
#include "support/files.hpp"

namespace wick::linker {

/// Reads the objects in `paths`, and the archive members that they require. The order of the archives matters only
/// if two define the same symbol.
std::vector<object::Object> read_objects(std::span<const Path> paths, const LinkOptions& options = {});

}  // namespace wick::linker
