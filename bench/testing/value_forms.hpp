// Converts the alternative TOML forms of a value to one canonical form.
#pragma once

#include <optional>

#include "bench/testing/document.hpp"

namespace wick::bench::testing {

/// Returns the entries of `{ a = 1 }`, `["a=1"]` or `[{ at = "a", bytes = "01" }]`.
std::vector<TomlValue> normalize_entries(const TomlValue& value);
/// Returns "FRAME:KEY" strings. Also accepts `{ 50 = "space" }` and `[{ frame = 50, key = "space" }]`.
std::vector<TomlValue> normalize_key_presses(const TomlValue& value);
/// Returns strings in the syntax of `parse_range`. Also accepts `{ buffer = 32 }` and `[["first", "last"]]`.
std::vector<TomlValue> normalize_ranges(const TomlValue& value);

// The remaining functions classify an entry of `memory` or `poke`.

/// Returns whether `key` ends in `.b`, `.w` or `.l`.
bool has_size_suffix(std::string_view key);
/// Returns whether `key` specifies a length or an end as well as an address.
bool is_range_key(std::string_view key);
/// Returns whether the value of `entry` is one number or expression, as opposed to a sequence of bytes.
bool is_scalar_entry(const TomlValue& entry);
/// Returns whether `value` refers to `old.NAME` or `new.NAME`.
bool has_state_variable(const TomlValue& value);
/// Returns the path in an entry whose value is "name.bin" or `{ file = "name" }`.
std::optional<Path> get_entry_file(const TomlValue& entry);
/// Removes the ".file" that `{ file = "name" }` appends to the key of an entry.
std::string_view strip_file_suffix(std::string_view key);

}  // namespace wick::bench::testing
