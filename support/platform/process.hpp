// Services of the operating system that concern the running process.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace wick {

/// Tunes the memory allocator for a short-lived process, and puts the standard streams in binary mode. Call it first in
/// `main`.
void initialize_process();

/// Returns the value of the environment variable `name`, or nullopt if it is unset or empty.
std::optional<std::string> get_environment_variable(const char* name);

/// Returns the number of cores that this process may use.
int count_available_cores();

/// Runs `command` in the system's shell, and returns whether it exited with status 0.
bool run_shell_command(const std::string& command);

}  // namespace wick
