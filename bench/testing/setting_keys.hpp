// Parsers for the keys that define how the program is built and how the machine is configured.
#pragma once

#include "assembler/engine/option_table.hpp"
#include "bench/session/session.hpp"
#include "bench/testing/document.hpp"

namespace wick::bench::testing {

/// Converts `value` to the arguments that `option` would have on a command line.
std::vector<std::string> list_option_arguments(const TomlValue& value,
                                               const assembler::engine::AssemblerOption& option);

/// Parses any key of `get_assembler_options()`. A list is added to that of `source`.
void parse_assembler_key(const TomlValue& value, session::ProgramSource& source);
void parse_entry_key(const TomlValue& value, session::ProgramSource& source);
void parse_origin_key(const TomlValue& value, session::ProgramSource& source);
void parse_disk_key(const TomlValue& value, session::ProgramSource& source);
/// Parses any key in `st_setting_names`.
void parse_st_setting_key(const TomlValue& value, MachineOptions& options);

/// Parses one machine name of the `machine` key.
Model parse_model_value(const TomlValue& value);

}  // namespace wick::bench::testing
