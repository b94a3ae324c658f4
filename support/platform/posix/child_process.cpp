#include "support/platform/child_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdint>
#include <vector>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#elifdef __linux__
#include <sys/prctl.h>
#endif

namespace wick {

Path get_executable_path() {
    std::error_code ignored;
#ifdef __APPLE__
    std::array<char, PATH_MAX> name{};
    auto size = static_cast<std::uint32_t>(name.size());
    return _NSGetExecutablePath(name.data(), &size) == 0 ? fs::canonical(name.data(), ignored) : Path();
#else
    return fs::canonical("/proc/self/exe", ignored);
#endif
}

std::optional<int> run_child_process(const Path& program, std::span<const std::string> arguments) {
    // The status of the dynamic loader and of shells for a program that cannot start.
    constexpr int start_failure_status = 127, signal_status_base = 128;
    std::vector<std::string> words{program.string()};
    words.append_range(arguments);
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();

    const pid_t child = ::fork();
    if (child < 0) return std::nullopt;
    if (child == 0) {
#ifdef __linux__
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
        ::execv(pointers.front(), pointers.data());
        ::_exit(start_failure_status);
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) return std::nullopt;
    }
    if (WIFSIGNALED(status)) return signal_status_base + WTERMSIG(status);
    return WEXITSTATUS(status) == start_failure_status ? std::nullopt : std::optional(WEXITSTATUS(status));
}

}  // namespace wick
