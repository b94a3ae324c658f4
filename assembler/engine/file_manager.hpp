#pragma once

#include <deque>
#include <map>
#include <set>

#include "assembler/engine/directory_index.hpp"
#include "assembler/parser/expansion_budget.hpp"
#include "assembler/parser/source.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::engine {

/// Resolves the names of included files, and reads each file once through a SourceProvider.
class FileManager {
public:
    /// The order in which directories are searched.
    enum class SearchOrder : u8 {
        including_directory_first,  ///< the including file's directory, include directories, the main source's, the
                                    ///< working directory
        include_directories_first,  ///< include directories, the including file's directory, the main source's, the
                                    ///< working directory
        working_directory_first,    ///< the working directory, the main source's, include directories, the including
                                    ///< file's
    };

    FileManager(const SourceProvider& provider, std::vector<Path> include_directories, parser::ExpansionBudget& budget)
        : provider_(provider), budget_(budget), option_directories_(std::move(include_directories)) {}

    /// Returns the path of the file `name`, which is written in `including_source`. If there is no exact match, ignores
    /// letter case, backslashes, a drive letter and a leading root. Throws Error unless exactly one file matches.
    const Path& resolve_path(std::string_view name, const parser::Source& including_source, SearchOrder search_order);
    /// Adds an include directory until the end of the pass. `name` is matched by the same rules as a file name.
    void add_include_directory(std::string_view name);
    void begin_pass() { source_directories_.clear(); }

    parser::Source& load_source(const Path& path);
    /// Adds a source whose `text` is generated or already read. The first source added is the main source.
    parser::Source& add_source(const Path& name, Bytes text);
    ByteView load_binary(const Path& path);
    /// Makes `load_binary` read each file again, and invalidates its earlier results.
    void clear_binary_cache() { binaries_.clear(); }
    /// Records `path`, which the caller read itself, as an input for the depfile.
    void add_input(const Path& path);

    std::deque<parser::Source>& get_sources() { return sources_; }
    const std::deque<parser::Source>& get_sources() const { return sources_; }
    const std::vector<Path>& get_inputs() const { return inputs_; }

    bool ctrl_z_ends_file = false;

private:
    Path search_directories(std::string_view name, const parser::Source& including_source, SearchOrder search_order);

    const SourceProvider& provider_;
    DirectoryIndex directory_index_{provider_};
    parser::ExpansionBudget& budget_;
    std::vector<Path> option_directories_;
    std::vector<std::string> source_directories_;
    std::deque<parser::Source> sources_;
    std::map<std::string, parser::Source*> sources_by_path_;
    std::map<std::string, Bytes> binaries_;
    std::map<std::string, Path> resolved_paths_;
    std::vector<Path> inputs_;
    std::set<std::string> input_set_;
};

}  // namespace wick::assembler::engine
