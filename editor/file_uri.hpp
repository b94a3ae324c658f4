#pragma once

#include <string>

#include "support/files.hpp"

namespace wick::editor {

Path normalize_path(const Path& path);
bool is_file_uri(std::string_view uri);
/// Converts a `file:` URI to a path. Throws std::invalid_argument for any other URI.
Path parse_file_uri(std::string_view uri);
std::string format_file_uri(const Path& path);

}  // namespace wick::editor
