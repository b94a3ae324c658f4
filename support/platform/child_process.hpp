#pragma once

#include <optional>
#include <span>
#include <string>

#include "support/files.hpp"

namespace wick {

/// Returns the file of the running program, with symbolic links resolved, or an empty path if it is unknown.
Path get_executable_path();

/// Runs `program` on the standard streams of this process, and returns its exit status. Returns nullopt if it cannot
/// start, as when a shared library is missing. Except on macOS, it is terminated if this process is.
std::optional<int> run_child_process(const Path& program, std::span<const std::string> arguments);

}  // namespace wick
