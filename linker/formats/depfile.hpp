#pragma once

#include "support/files.hpp"

namespace wick::linker::formats {

/// Returns a make and ninja rule in which `targets` depend on `inputs`. Each input after the first also gets an empty
/// rule, so that deleting that file does not stop the build.
std::string write_depfile(std::span<const Path> targets, std::span<const Path> inputs);

}  // namespace wick::linker::formats
