#pragma once

#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace wick::assembler::engine {

/// The name of a source that is read from the standard input.
constexpr std::string_view standard_input_name = "<stdin>";

/// The file system from which the assembler reads sources and included binary files. An editor can implement it to
/// supply unsaved text.
class SourceProvider {
public:
    virtual ~SourceProvider() = default;

    /// Returns the contents of `path`. Throws Error if the file cannot be read.
    virtual Bytes read_contents(const Path& path) const = 0;
    virtual bool is_file(const Path& path) const = 0;
    /// Returns the names of the files and subdirectories in `directory`, or none if it cannot be read. An empty path
    /// is the working directory.
    virtual std::vector<Path> list_directory(const Path& directory) const = 0;
    /// Returns whether the two paths name one file.
    virtual bool is_same_file(const Path& first, const Path& second) const = 0;
};

/// Reads the host's file system.
class DiskSourceProvider : public SourceProvider {
public:
    Bytes read_contents(const Path& path) const override;
    bool is_file(const Path& path) const override;
    std::vector<Path> list_directory(const Path& directory) const override;
    bool is_same_file(const Path& first, const Path& second) const override;
};

/// Returns `*provider`, or a DiskSourceProvider if `provider` is null.
const SourceProvider& select_source_provider(const SourceProvider* provider);

}  // namespace wick::assembler::engine
