// Splits a test into the tables of its steps.
#pragma once

#include <vector>

#include "bench/testing/document.hpp"

namespace wick::bench::testing {

/// Returns the keys of each `[[test.step]]` of `test`, with the settings that they inherit from it. A test without
/// steps is its own only step. Throws Error at a key that is on the wrong level.
std::vector<TomlValue> list_step_keys(const TomlValue& test);

/// Returns whether `keys` call a routine without running the program first.
bool is_call_only(const TomlValue& keys);

}  // namespace wick::bench::testing
