#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "support/files.hpp"

namespace wick::test {

/// Returns the path of a file of CPU test vectors, in the directory WICK_VECTORS, or by default in the shared
/// directory.
Path get_vectors_path(const char* name);

/// Visits each line of a file of JSON lines, gzipped or not, and returns their number.
std::size_t for_each_json_line(const Path& path, const std::function<void(const nlohmann::json&)>& visit);

}  // namespace wick::test
