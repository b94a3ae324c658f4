#pragma once

#include <set>

#include "assembler/engine/source_provider.hpp"

namespace wick::assembler::engine {

/// Reads the host's file system, and records every path that the assembler looked for, whether or not it exists. The
/// result of an assembly can change only if one of those paths changes. One thread at a time may use it.
class RecordingSourceProvider final : public DiskSourceProvider {
public:
    Bytes read_contents(const Path& path) const override {
        paths_.insert(path);
        return DiskSourceProvider::read_contents(path);
    }
    bool is_file(const Path& path) const override {
        paths_.insert(path);
        return DiskSourceProvider::is_file(path);
    }
    std::vector<Path> list_directory(const Path& directory) const override {
        paths_.insert(directory.empty() ? "." : directory);
        return DiskSourceProvider::list_directory(directory);
    }

    const std::set<Path>& get_paths() const { return paths_; }

private:
    mutable std::set<Path> paths_;
};

}  // namespace wick::assembler::engine
