#pragma once

#include <chrono>
#include <map>
#include <set>
#include <variant>

#include "support/files.hpp"

namespace wick::editor {

/// Polls the inputs of a build for changes.
class FileWatcher {
public:
    static constexpr std::chrono::milliseconds polling_interval{100};

    /// Must be called before a build reads its inputs, so that a change during the build is detected.
    void begin_build();
    void finish_build(const std::set<Path>& inputs);
    /// Returns true if an input has changed since the build, but not since the previous poll. An editor therefore has
    /// one polling interval to finish saving it.
    bool poll_for_change();

private:
    /// The modification time of a file, which is the minimum time if it is missing, or the names in a directory.
    using FileState = std::variant<fs::file_time_type, std::vector<Path>>;

    std::map<Path, FileState> read_states() const;

    std::set<Path> paths_;
    std::map<Path, FileState> built_states_;
    std::map<Path, FileState> polled_states_;
};

}  // namespace wick::editor
