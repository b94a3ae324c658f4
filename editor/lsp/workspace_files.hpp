// Finds the test files and the sources around a file, and which of those sources include it.
#pragma once

#include <map>

#include "editor/lsp/analysis.hpp"

namespace wick::editor::lsp {

/// A test whose program is a source.
struct SourceTest {
    Path file;
    std::string name;
    MainSource source;
};

/// Caches what it reads from disk until `invalidate_listings`, and then reads only the sources that have changed.
class WorkspaceFiles {
public:
    /// Returns the tests under `root`, starting with those nearest to `directory`. Invalid test files are skipped.
    const std::vector<SourceTest>& list_tests(const Path& directory, const Path& root);
    /// Returns the sources under `root` from which INCLUDE lines lead to `path`, the outermost first. Only an assembly
    /// can tell whether those lines take effect.
    std::vector<Path> list_possible_includers(const Path& path, const Path& root);

    void invalidate_listings() { listings_.clear(); }

private:
    struct Listing {
        std::vector<SourceTest> tests;
        std::vector<Path> sources;
        /// The includers and operands of all INCLUDE lines, by the lower-case stem of the operand.
        std::optional<std::multimap<std::string, std::pair<Path, Path>>> includes;
    };
    struct ScannedSource {
        fs::file_time_type modification_time;
        std::uintmax_t size = 0;
        std::vector<Path> included_names;
    };

    Listing& get_listing(const Path& directory, const Path& root);
    void scan_includes(Listing& listing);

    std::map<Path, Listing> listings_;  ///< by the directory at which the search starts
    std::map<Path, ScannedSource> scanned_sources_;
};

/// Returns whether `path` is `directory` or lies below it. Both must be normalised.
bool is_in_directory(const Path& path, const Path& directory);

/// Converts the operand of an INCLUDE to a path. Both / and \ are separators.
Path parse_include_name(std::string_view operand);

}  // namespace wick::editor::lsp
