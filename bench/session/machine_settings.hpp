#pragma once

#include <array>
#include <string_view>

#include "bench/machine_options.hpp"

namespace wick::bench::session {

/// The names of the ST settings, which are both command-line options and test keys.
constexpr std::array<std::string_view, 5> st_setting_names{"ram", "hz", "resolution", "args", "load-address"};

/// Applies the setting `name`, which is in `st_setting_names`. Throws Error, listing the valid values, if `value` is
/// invalid.
void apply_st_setting(MachineOptions& options, std::string_view name, std::string_view value);

/// Reads a ROM image. Throws Error if it is empty, because an empty MachineOptions::rom selects the built-in firmware.
Bytes read_rom(const Path& path);

}  // namespace wick::bench::session
