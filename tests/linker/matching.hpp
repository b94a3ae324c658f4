#pragma once

#include "tests/harness/harness.hpp"

namespace wick::test {

/// Returns whether the rendered `diagnostics` contain the ID `id` and the text `detail`, such as a location or a value.
inline bool has_error(std::string_view diagnostics, std::string_view id, std::string_view detail = "") {
    return contains(diagnostics, fmt::format("[{}]", id)) && contains(diagnostics, detail);
}

}  // namespace wick::test
