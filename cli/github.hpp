// The environment of a GitHub Actions job.
#pragma once

#include <functional>
#include <string>

#include "support/files.hpp"

namespace wick::cli {

bool is_github_job();
/// Returns the directory to which the paths in annotations are relative.
Path get_github_workspace();
/// Appends `format_markdown()` to the job's summary, if there is one.
void append_job_summary(const std::function<std::string()>& format_markdown);

}  // namespace wick::cli
