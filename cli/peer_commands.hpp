// The commands that take another tool's command line.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace wick::cli {

void append_peer_commands(Commands& commands);

/// Returns the command that a link to wick with the path `program` stands for, or "" if it is an ordinary name.
std::string_view find_linked_command(const std::string& program);

/// Throws UsageError, with the equivalent, if one of `arguments` is not an option of `command` but is one of a tool
/// that does the same job.
void reject_peer_options(Command& command, std::span<const std::string> arguments);

}  // namespace wick::cli
