#include "cli/github.hpp"

#include <fstream>

#include "support/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/platform/process.hpp"

namespace wick::cli {

bool is_github_job() { return get_environment_variable("GITHUB_ACTIONS").has_value(); }

Path get_github_workspace() {
    // On Windows, this adds the drive to a path that lacks one.
    return fs::absolute(get_environment_variable("GITHUB_WORKSPACE").value_or(fs::current_path()));
}

void append_job_summary(const std::function<std::string()>& format_markdown) {
    const std::optional<std::string> path = get_environment_variable("GITHUB_STEP_SUMMARY");
    if (!path) return;
    std::ofstream file(*path, std::ios::app);
    if (!(file << format_markdown() << std::flush))
        fail(diag::cannot_write_file, "cannot write the job summary '{}'", *path);
}

}  // namespace wick::cli
