#pragma once

#include <list>

#include "editor/lsp/project.hpp"
#include "editor/lsp/routine_lenses.hpp"
#include "editor/lsp/workspace_files.hpp"

namespace wick::editor::lsp {

/// A file that is open in the editor.
struct OpenDocument {
    DocumentStore::SharedDocument text;  ///< in UTF-8
    /// That of the saved file. The assembler reads the text in it, because it determines the size of strings.
    TextEncoding encoding = TextEncoding::utf8;
    std::optional<i64> version;
    bool is_modified = false;
};

/// The open documents and the projects that they belong to. Projects are assembled on demand, and references to them
/// are valid until the next change to the workspace.
class Workspace {
public:
    void open_document(const Path& path, std::string text, std::optional<i64> version = {});
    /// Replaces the text of a document that is open.
    void change_document(const Path& path, TextDocument text, std::optional<i64> version);
    void save_document(const Path& path);
    void close_document(const Path& path);
    /// Discards everything that was derived from files on disk, including each document's main source.
    void invalidate_disk_state();

    const std::map<Path, OpenDocument>& get_open_documents() const { return open_documents_; }
    const DocumentStore& get_documents() const { return documents_; }
    bool has_unsaved_input(const Analysis& analysis) const;

    /// Returns the project in which `path` is analysed: the first of `list_projects_of(path)`.
    const Project& get_project(const Path& path);
    /// Returns the projects that include `path`: those of tests, and then those of other sources. If there are none,
    /// returns the project of `path` itself.
    std::vector<const Project*> list_projects_of(const Path& path, std::size_t max_count = 32);
    /// Returns the projects of all open documents.
    std::vector<const Project*> list_open_projects();
    /// Returns the tests that are near `path` and whose program is `source`.
    std::vector<SourceTest> list_tests_of(const MainSource& source, const Path& path);

    assembler::engine::AssemblyOptions default_options;  ///< for the main sources that no test names
    std::vector<Path> roots;                             ///< the editor's workspace directories
    std::map<Path, MeasuredCycles> measured_cycles;      ///< by the path of the main source

private:
    /// Returns the directory that is searched for the test files and the includers of `path`.
    Path get_root(const Path& path) const;
    void store_document(const Path& path);
    const Project& get_source_project(const MainSource& source);
    const Project& get_untested_project(const Path& main_path);

    std::map<Path, OpenDocument> open_documents_;
    DocumentStore documents_;
    WorkspaceFiles files_;
    std::map<Path, MainSource> main_sources_;
    std::list<Project> projects_;
};

}  // namespace wick::editor::lsp
