#pragma once

#include <span>

#include "editor/lsp/document_store.hpp"
#include "editor/lsp/name_scanner.hpp"

namespace wick::editor::lsp {

/// The lines from a MACRO, a repeat, a PROC or a STRUCT to its closing directive.
struct SourceBlock {
    KeywordKind kind = KeywordKind::macro;
    u32 first_line = 0;
    u32 last_line = 0;
};

/// The names and the blocks of one source file.
class SourceOutline {
public:
    SourceOutline(DocumentStore::SharedDocument document, NameScanner scanner);

    const TextDocument& get_document() const { return *document_; }
    /// Returns the names of all lines, in order. Each line's names are a part of this span.
    std::span<const NameToken> get_all_names() const { return names_; }
    std::span<const NameToken> get_names(u32 line) const;
    /// Returns the blocks that are closed, ordered by their first lines.
    std::span<const SourceBlock> get_blocks() const { return blocks_; }
    /// Returns whether `line` starts in a block comment or a script.
    bool is_raw_text(u32 line) const { return line - 1 < raw_text_flags_.size() && raw_text_flags_[line - 1]; }

private:
    DocumentStore::SharedDocument document_;
    std::vector<NameToken> names_;
    std::vector<u32> first_name_indexes_;  ///< for each line, and then the size of `names_`
    std::vector<bool> raw_text_flags_;
    std::vector<SourceBlock> blocks_;
};

}  // namespace wick::editor::lsp
