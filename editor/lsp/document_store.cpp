#include "editor/lsp/document_store.hpp"

#include "support/diagnostics.hpp"

namespace wick::editor::lsp {

Path DocumentStore::resolve_path(const Path& path) const {
    Path normal_path = normalize_path(path);
    if (open_documents_.contains(normal_path)) return normal_path;
    const std::string name = normal_path.filename().string();
    for (const auto& [open_path, document] : open_documents_) {
        if (equals_ignoring_case(open_path.filename().string(), name) && is_same_file(open_path, path))
            return open_path;
    }
    return normal_path;
}

const DocumentStore::SharedDocument& DocumentStore::get_shared_document(const Path& path) const {
    if (const auto open = open_documents_.find(path); open != open_documents_.end()) return open->second;
    SharedDocument& document = disk_documents_[path];
    if (!document) {
        std::string text = read_text_if_readable(path);
        const TextEncoding encoding = detect_encoding(text);
        document = std::make_shared<const TextDocument>(std::move(text), encoding);
    }
    return document;
}

Bytes DocumentStore::read_contents(const Path& path) const {
    const auto open = open_documents_.find(resolve_path(path));
    return open == open_documents_.end() ? DiskSourceProvider::read_contents(path) : to_bytes(open->second->get_text());
}

bool DocumentStore::is_file(const Path& path) const {
    return open_documents_.contains(normalize_path(path)) || DiskSourceProvider::is_file(path);
}

std::string read_text_if_readable(const Path& path) {
    try {
        return assembler::engine::DiskSourceProvider().is_file(path) ? std::string(as_text(read_file(path))) : "";
    } catch (const Error&) {
        return "";  // the assembler reports why the file is unreadable
    }
}

}  // namespace wick::editor::lsp
