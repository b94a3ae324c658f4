#pragma once

#include "assembler/engine/assembly.hpp"
#include "editor/lsp/document_store.hpp"

namespace wick::editor::lsp {

/// The source that a build starts from, and its options.
struct MainSource {
    Path path;
    assembler::engine::AssemblyOptions options;

    bool operator==(const MainSource&) const = default;
};

/// The result of assembling a main source from the editor's text, which may have errors.
struct Analysis {
    /// Assembles `main_source`. It writes no file and runs no command, whatever the options of `main_source` allow.
    Analysis(MainSource main_source, const DocumentStore& documents);

    Cpu get_cpu() const { return assembly.object.cpu; }
    /// Returns the index of `path` in `files`, or nullopt if the program does not include it.
    std::optional<u32> find_file_index(const Path& path) const;
    /// Returns whether the assembly read `path`, as a source or as data.
    bool has_input(const Path& path) const;

    MainSource source;
    assembler::engine::Assembly assembly;
    std::vector<Path> files;   ///< the resolved path of each of the object's files
    std::vector<Path> inputs;  ///< the resolved path of each of the assembly's inputs
};

}  // namespace wick::editor::lsp
