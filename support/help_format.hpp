#pragma once

#include <string>
#include <string_view>

namespace wick {

/// Formats a two-column row of help text, wrapping `right` at spaces.
std::string format_help_row(std::string_view left, std::string_view right);

}  // namespace wick
