#pragma once

#include "cli/command.hpp"

namespace wick::cli {

/// Returns whether the value of `option` names a file or a directory.
bool has_path_value(const Option& option);

/// Stores `arguments`, which follow the command name, in the options of `command`. Returns false after printing the
/// help, if they contain --help.
bool parse_arguments(Command& command, std::vector<std::string> arguments);

}  // namespace wick::cli
