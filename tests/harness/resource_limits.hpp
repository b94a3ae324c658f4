// What the tests of the limits share: a shell command that caps time and memory, and large texts.
#pragma once

#include <ranges>
#include <string>
#include <string_view>

#include "support/platform/process.hpp"

namespace wick::test {

/// The sanitizers, qemu and wine reserve much address space, and the first two are many times slower. macOS cannot
/// limit the address space.
inline std::string_view get_ulimit_command() {
#if !defined(WICK_SANITIZED_BUILD) && !defined(__aarch64__) && !defined(__APPLE__)
    if (!get_environment_variable("WICK_WINE_DIRECTORY")) return "ulimit -t 10 && ulimit -v 800000";
#endif
    return "ulimit -t 120";
}

inline std::string repeat_text(int count, std::string_view text) {
    return std::views::repeat(text, count) | std::views::join | std::ranges::to<std::string>();
}

}  // namespace wick::test
