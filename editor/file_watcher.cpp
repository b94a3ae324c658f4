#include "editor/file_watcher.hpp"

#include <algorithm>
#include <utility>

#include "assembler/engine/source_provider.hpp"

namespace wick::editor {

void FileWatcher::begin_build() { built_states_ = read_states(); }

void FileWatcher::finish_build(const std::set<Path>& inputs) {
    paths_ = inputs;
    polled_states_ = read_states();
    std::erase_if(built_states_, [&](const auto& entry) { return !inputs.contains(entry.first); });
    built_states_.insert(polled_states_.begin(), polled_states_.end());
}

bool FileWatcher::poll_for_change() {
    const std::map<Path, FileState> previous_states = std::exchange(polled_states_, read_states());
    return polled_states_ != built_states_ && polled_states_ == previous_states;
}

std::map<Path, FileWatcher::FileState> FileWatcher::read_states() const {
    std::map<Path, FileState> states;
    std::error_code ignored_error;
    for (const Path& path : paths_) {
        if (!fs::is_directory(path, ignored_error)) {
            states[path] = fs::last_write_time(path, ignored_error);
            continue;
        }
        // A directory's modification time would also change whenever a test run replaces an output in it.
        std::vector<Path> names = assembler::engine::DiskSourceProvider().list_directory(path);
        std::ranges::sort(names);
        states[path] = std::move(names);
    }
    return states;
}

}  // namespace wick::editor
