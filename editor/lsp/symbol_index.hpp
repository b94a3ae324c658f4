#pragma once

#include "editor/lsp/definition_table.hpp"

namespace wick::editor::lsp {

/// A part of the text that names a symbol. In `draw.loop`, `draw` and `loop` are separate occurrences.
struct Occurrence {
    const IndexedSymbol* symbol = nullptr;
    TextRange range;
};

/// Maps the names in a program's text to their definitions.
class SymbolIndex {
public:
    /// `analysis` must outlive the index.
    SymbolIndex(const Analysis& analysis, const DocumentStore& documents)
        : definitions(analysis, documents), analysis_(analysis) {}

    std::optional<Occurrence> find_occurrence(u32 file, u32 line, u32 offset) const;
    /// Returns every occurrence of `symbol`, including its definition, ordered by file and position.
    std::vector<TextRange> list_occurrences(const IndexedSymbol& symbol) const;
    /// Returns the name in the definition of `symbol`, or the start of its line if a macro composed the name.
    TextRange get_definition_range(const IndexedSymbol& symbol) const;
    /// Returns the symbols whose names are written in `file`, in the order of their definitions.
    std::vector<const IndexedSymbol*> list_file_symbols(u32 file) const;

    /// Returns the shortest spelling of `symbol` that refers to it at `position`, or "" if it is not visible there.
    std::string_view get_relative_name(const IndexedSymbol& symbol, SourceLine position) const;
    /// Returns the value of `symbol` for display, or "" if it has none.
    std::string format_value(const IndexedSymbol& symbol) const;

    const DefinitionTable definitions;

private:
    const IndexedSymbol* resolve_recorded_name(const NameToken& name, SourceLine position) const;
    const IndexedSymbol* resolve_mnemonic(const NameToken& name, SourceLine position) const;
    const IndexedSymbol* resolve_name(const NameToken& name, SourceLine position) const;
    void append_occurrences(const NameToken& name, SourceLine position, std::vector<Occurrence>& occurrences) const;

    const Analysis& analysis_;
};

}  // namespace wick::editor::lsp
