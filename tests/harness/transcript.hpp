#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wick::test {

/// Runs `transcript` in a temporary directory, and returns it with the actual output after each command.
///
/// The lines after `-- NAME` are the contents of the file NAME. `$ COMMAND` runs a shell command; the lines after it
/// are its standard output and standard error, and then `[exit STATUS]` unless the status is 0. Lines before the first
/// file or command are a comment. A command that contains one of `skipped_patterns` is not run, and keeps its output.
std::string replay_transcript(std::string_view transcript, std::span<const std::string> skipped_patterns);

}  // namespace wick::test
