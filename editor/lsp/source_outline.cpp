#include "editor/lsp/source_outline.hpp"

namespace wick::editor::lsp {

SourceOutline::SourceOutline(DocumentStore::SharedDocument document, NameScanner scanner)
    : document_(std::move(document)), first_name_indexes_{0} {
    std::vector<std::size_t> open_block_indexes;
    for (u32 line = 1; line <= document_->get_line_count(); ++line) {
        raw_text_flags_.push_back(scanner.is_in_raw_text());
        scanner.scan_line(document_->get_line(line), names_);
        first_name_indexes_.push_back(static_cast<u32>(names_.size()));
        for (const NameToken& name : get_names(line)) {
            using enum KeywordKind;
            if (name.role != NameRole::mnemonic) continue;
            if (name.keyword == macro || name.keyword == repeat || name.keyword == procedure ||
                name.keyword == structure) {
                open_block_indexes.push_back(blocks_.size());
                blocks_.push_back({name.keyword, line});
            } else if (name.keyword == end_block && !open_block_indexes.empty()) {
                blocks_[open_block_indexes.back()].last_line = line;
                open_block_indexes.pop_back();
            }
        }
    }
    std::erase_if(blocks_, [](const SourceBlock& block) { return block.last_line == 0; });
}

std::span<const NameToken> SourceOutline::get_names(u32 line) const {
    if (line - 1 >= document_->get_line_count()) return {};
    return get_all_names().first(first_name_indexes_[line]).subspan(first_name_indexes_[line - 1]);
}

}  // namespace wick::editor::lsp
