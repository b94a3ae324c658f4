#pragma once

#include <string>

#include "bench/execution_interface.hpp"

namespace wick::bench::session {

/// Converts each line ending in `output` to a newline, and removes trailing newlines.
std::string normalize_console_text(std::string_view output);
/// Returns text such as "exited in frame 3" or "exited with code 1 in frame 3".
std::string format_exit_status(const ExecutionInterface& machine);
constexpr std::string_view locked_up_description =
    "is locked up: it waits for an interrupt while interrupts are disabled";

}  // namespace wick::bench::session
