#pragma once

#include "cli/command.hpp"

/// Generates the help, the manual page and the completion scripts from the commands' option tables.
namespace wick::cli {

bool is_positional(const Option& option);
bool is_repeatable(const Option& option);
std::string_view get_long_name(const Option& option);
std::string join_choices(const Option& option, std::string_view separator);

std::string format_overview(const Commands& commands);
std::string format_command_help(Command& command);
std::string format_man_page(const Commands& commands);
/// Returns the completion script for `shell`, which must be bash, zsh or fish.
std::string format_completion_script(const Commands& commands, std::string_view shell);

}  // namespace wick::cli
