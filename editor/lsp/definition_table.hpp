// The definitions of a program's names. The assembler reports its symbols and macros; the other names, such as defines,
// macro parameters and labels in skipped branches, are read from the outlines of the sources.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "editor/lsp/analysis.hpp"
#include "editor/lsp/source_outline.hpp"

namespace wick::editor::lsp {

using linker::object::SourceLine;

struct IndexedSymbol {
    enum class Kind : u8 { label, constant, variable, macro, text, module };

    std::string name;  ///< with its modules and, for a local label, its parent label
    Kind kind = Kind::label;
    SourceLine source;
    bool is_local = false;
    /// The symbol in the object, or null. Without one, `value` is the text to display, if there is any.
    const linker::object::ObjectSymbol* object_symbol = nullptr;
    std::string value;
    const SourceBlock* block = nullptr;  ///< if not null, the only lines in which the name is visible
    u32 offset = 0;                      ///< of the last component of the name in the line `source`
    u32 size = 0;                        ///< 0 if no text spells the name, as when a macro composes it
    /// The symbol that the same text defines first, or the structure's field for a field of an instance, or null.
    const IndexedSymbol* origin = nullptr;

    const IndexedSymbol& get_origin() const { return origin != nullptr ? *origin : *this; }
};

/// Returns whether `spelling` is the end of the full name `name`, from the start of one of its components.
bool is_spelling_of(std::string_view spelling, std::string_view name);
/// Returns the part of `spelling` that a rename replaces: `loop` in `draw.loop`, `@loop` or `.loop\@`.
std::string_view get_last_component(std::string_view spelling);

class DefinitionTable {
public:
    /// `analysis` must outlive the table.
    DefinitionTable(const Analysis& analysis, const DocumentStore& documents);
    DefinitionTable(const DefinitionTable&) = delete;
    DefinitionTable& operator=(const DefinitionTable&) = delete;

    const SourceOutline& get_outline(u32 file) const { return files_[file].outline; }
    const std::deque<IndexedSymbol>& get_symbols() const { return symbols_; }

    /// Returns the symbol that `name`, which is in the outline of `file`, defines, or null.
    const IndexedSymbol* find_defined_symbol(u32 file, const NameToken& name) const;
    const IndexedSymbol* find_symbol(std::string_view full_name) const;
    const IndexedSymbol* find_module(std::string_view full_name) const;
    /// Returns the macro or the define `spelling`, or null.
    const IndexedSymbol* find_text_name(std::string_view spelling) const;
    /// Returns the innermost parameter or label `spelling` of the blocks around `position`, or null.
    const IndexedSymbol* find_in_blocks(std::string_view spelling, SourceLine position) const {
        return find_mutable_in_blocks(spelling, position);
    }
    /// Returns the symbol that `spelling` refers to under the module and the label of `position`, or null.
    const IndexedSymbol* find_in_scope(std::string_view spelling, SourceLine position) const {
        return find_mutable_in_scope(spelling, position);
    }
    /// Returns the temporary label that a reference such as `1b` or `1_f` at `position` refers to, or null.
    const IndexedSymbol* find_temporary_label(std::string_view spelling, SourceLine position) const;

private:
    class FileReader;

    /// The context of the names from `first_line` on.
    struct Scope {
        u32 first_line = 0;
        std::string module_prefix;  ///< "", or the names of the modules, each followed by a dot
        std::string_view label;     ///< the full name of the parent of local labels
    };
    struct File {
        SourceOutline outline;
        std::vector<const IndexedSymbol*> defined_symbols;  ///< for each name of `outline`
        std::vector<Scope> scopes;
    };
    using SymbolMap = std::unordered_map<std::string_view, IndexedSymbol*>;
    using FileName = std::pair<u32, std::string_view>;

    void add_assembled_symbols(const Analysis& analysis);
    IndexedSymbol* find_mutable_in_blocks(std::string_view spelling, SourceLine position) const;
    IndexedSymbol* find_mutable_in_scope(std::string_view spelling, SourceLine position) const;

    Cpu cpu_;
    std::vector<File> files_;
    std::deque<IndexedSymbol> symbols_;
    SymbolMap symbols_by_name_, modules_, text_names_;
    /// By file and spelling, in the order of their lines.
    std::map<FileName, std::vector<IndexedSymbol*>> block_symbols_, temporary_labels_;
    std::multimap<std::pair<u32, u32>, IndexedSymbol*> assembled_symbols_;  ///< by file and line
    /// The symbols that the assembler gave internal names, such as those of pasmo's LOCAL, by file and line.
    std::multimap<std::pair<u32, u32>, const assembler::engine::NameDefinition*> hidden_symbols_;
};

}  // namespace wick::editor::lsp
