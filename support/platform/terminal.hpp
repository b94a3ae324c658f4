#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace wick {

/// Writes `text` unchanged. A terminal shows it as UTF-8.
void print_verbatim(std::string_view text, std::FILE* stream);

/// Returns whether the environment variable `variable` is set and not empty.
inline bool is_environment_variable_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

/// Returns whether `stream` is a terminal that interprets ANSI escape sequences.
bool is_terminal(std::FILE* stream);

inline bool should_use_colour(std::FILE* stream) {
    return is_terminal(stream) && !is_environment_variable_set("NO_COLOR");
}

}  // namespace wick
