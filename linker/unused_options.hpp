#pragma once

#include "linker/outputs.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker {

/// Returns a warning for each of `options` that has no effect on the placement of `objects`.
std::vector<Diagnostic> find_unused_options(std::span<const object::Object> objects, const LinkOptions& options);

/// Returns a warning for each option of `request` that has no effect on its outputs, and one if the images would be
/// empty. `has_archives` tells whether the inputs include an archive, from which --keep extracts members.
std::vector<Diagnostic> find_unused_options(std::span<const object::Object> objects, const OutputRequest& request,
                                            bool has_archives);

}  // namespace wick::linker
