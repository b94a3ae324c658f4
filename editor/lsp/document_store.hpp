#pragma once

#include <map>
#include <memory>

#include "assembler/engine/source_provider.hpp"
#include "editor/lsp/text_document.hpp"

namespace wick::editor::lsp {

/// The host's file system, with the unsaved text of the files that are open in the editor.
class DocumentStore final : public assembler::engine::DiskSourceProvider {
public:
    using SharedDocument = std::shared_ptr<const TextDocument>;

    void set_document(const Path& path, SharedDocument document) { open_documents_[path] = std::move(document); }
    void close_document(const Path& path) { open_documents_.erase(path); }

    /// Normalises `path`. If a symbolic link or its letter case makes it an alias of an open document, returns the
    /// editor's path for that.
    Path resolve_path(const Path& path) const;

    /// Returns the text of the resolved `path`, which is empty if it is neither open nor readable.
    const SharedDocument& get_shared_document(const Path& path) const;
    const TextDocument& get_document(const Path& path) const { return *get_shared_document(path); }
    /// Makes `get_document` read the files that are not open again.
    void clear_disk_cache() { disk_documents_.clear(); }

    Bytes read_contents(const Path& path) const override;
    bool is_file(const Path& path) const override;

private:
    std::map<Path, SharedDocument> open_documents_;
    mutable std::map<Path, SharedDocument> disk_documents_;
};

/// Returns the text of `path` on disk, or "" if it is not a readable file.
std::string read_text_if_readable(const Path& path);

}  // namespace wick::editor::lsp
