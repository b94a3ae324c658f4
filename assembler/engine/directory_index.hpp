#pragma once

#include <map>

#include "assembler/engine/source_provider.hpp"

namespace wick::assembler::engine {

/// Looks up directory entries in any letter case. Each directory is listed once, however many names are looked up.
class DirectoryIndex {
public:
    explicit DirectoryIndex(const SourceProvider& provider) : provider_(provider) {}

    const SourceProvider& get_provider() const { return provider_; }
    /// Returns the names in `directory` that match `pattern`. Sources for Devpac use the GEMDOS wildcards `*` and `?`.
    std::vector<Path> find_names(const Path& directory, const std::string& pattern);

private:
    const SourceProvider& provider_;
    std::map<Path, std::multimap<std::string, Path>> names_by_directory_;  ///< keyed by the name in lower case
};

}  // namespace wick::assembler::engine
