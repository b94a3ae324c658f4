#pragma once

#include "editor/lsp/symbol_index.hpp"

namespace wick::editor::lsp {

/// An assembled main source, and the index of its symbols, which is built on first use.
class Project {
public:
    Project(MainSource source, const DocumentStore& documents)
        : analysis(std::move(source), documents), documents_(documents) {}
    Project(const Project&) = delete;
    Project& operator=(const Project&) = delete;

    const SymbolIndex& get_index() const { return index_ ? *index_ : index_.emplace(analysis, documents_); }

    const Analysis analysis;

private:
    const DocumentStore& documents_;
    mutable std::optional<SymbolIndex> index_;
};

}  // namespace wick::editor::lsp
