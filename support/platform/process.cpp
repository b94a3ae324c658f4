#include "support/platform/process.hpp"

#include <cstdlib>

namespace wick {

std::optional<std::string> get_environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

bool run_shell_command(const std::string& command) { return std::system(command.c_str()) == 0; }

}  // namespace wick
