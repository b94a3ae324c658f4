#pragma once

#include <string>

namespace wick::editor {

/// Returns the JSON Schema of `*.wick.toml`, which is derived from the parser's table of keys. It is in draft 7, the
/// newest that the TOML language servers implement.
std::string format_test_file_schema();

}  // namespace wick::editor
