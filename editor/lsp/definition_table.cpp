#include "editor/lsp/definition_table.hpp"

#include <algorithm>
#include <ranges>

namespace wick::editor::lsp {
namespace {

constexpr std::string_view unique_suffix = "\\@";

constexpr bool is_word_character(char character) {
    return is_letter(character) || is_digit(character) || character == '_';
}

constexpr bool is_local_spelling(std::string_view spelling) {
    return spelling.starts_with('.') || spelling.starts_with("@.") || spelling.ends_with('$');
}

template <typename Map>
typename Map::mapped_type find_or_null(const Map& map, std::string_view name) {
    const auto entry = map.find(name);
    return entry == map.end() ? nullptr : entry->second;
}

template <typename Map>
auto get_line_entries(const Map& map, u32 file, u32 first_line, u32 last_line) {
    return std::ranges::subrange(map.lower_bound({file, first_line}), map.upper_bound({file, last_line})) |
           std::views::values;
}

}  // namespace

bool is_spelling_of(std::string_view spelling, std::string_view name) {
    if (spelling.starts_with('@') && !name.contains('@')) spelling.remove_prefix(1);
    if (spelling.empty() || spelling.size() > name.size()) return false;
    const std::size_t start = name.size() - spelling.size();
    return equals_ignoring_case(name.substr(start), spelling) &&
           (start == 0 || !is_word_character(spelling.front()) || !is_word_character(name[start - 1]));
}

std::string_view get_last_component(std::string_view spelling) {
    if (spelling.ends_with(unique_suffix)) spelling.remove_suffix(unique_suffix.size());
    if (spelling.starts_with('@')) spelling.remove_prefix(1);
    return spelling.substr(spelling.rfind('.') + 1);
}

/// Reads the outline of one file in order, and finds or adds the symbol of each name that is a definition.
class DefinitionTable::FileReader {
public:
    FileReader(DefinitionTable& table, u32 file) : table_(table), file_(table.files_[file]), position_{file, 0} {}

    void read_lines() {
        file_.defined_symbols.resize(file_.outline.get_all_names().size());
        file_.scopes.emplace_back();
        std::span<const SourceBlock> later_blocks = file_.outline.get_blocks();
        while (++position_.line <= file_.outline.get_document().get_line_count()) {
            while (!blocks_.empty() && blocks_.back()->last_line < position_.line) blocks_.pop_back();
            for (; !later_blocks.empty() && later_blocks.front().first_line == position_.line;
                 later_blocks = later_blocks.subspan(1))
                blocks_.push_back(&later_blocks.front());
            const std::span<const NameToken> names = file_.outline.get_names(position_.line);
            if (names.empty()) continue;
            for (std::size_t index = 0; index < names.size(); ++index) read_name(names, index);
            read_composed_symbols(names);
        }
    }

private:
    using Kind = IndexedSymbol::Kind;

    bool is_in_structure() const { return !blocks_.empty() && blocks_.back()->kind == KeywordKind::structure; }

    /// Returns the assembler's symbols of the current line. It locates a structure and all its fields at one line.
    auto get_assembled_symbols() const {
        const SourceBlock lines = is_in_structure() ? *blocks_.back() : SourceBlock{{}, position_.line, position_.line};
        return get_line_entries(table_.assembled_symbols_, position_.file, lines.first_line, lines.last_line);
    }

    void read_name(std::span<const NameToken> names, std::size_t index) {
        using enum KeywordKind;
        const NameToken& name = names[index];
        if (name.role == NameRole::label) return read_label(name, names.size() > 1 ? names[1].keyword : none);
        if (name.role == NameRole::mnemonic) {
            if (name.keyword == end_module) close_module();
            // Only the assembler can tell a label without a colon from a macro call or a keyword.
            if (index == 0 && is_z80_ &&
                (is_in_structure() ? name.offset == 0 : attach_assembled_symbols(name) != nullptr))
                read_label(name, none);
            return;
        }
        const bool is_first_operand = index != 0 && names[index - 1].role == NameRole::mnemonic;
        if (name.keyword == macro && is_first_operand && index == 1 && is_z80_) {
            read_macro_name(name);
        } else if (name.keyword == macro && is_z80_ && !blocks_.empty()) {
            add_block_symbol(name, Kind::text, *blocks_.back());
        } else if (name.keyword == local && !blocks_.empty()) {
            add_block_symbol(name, Kind::label, *blocks_.back()).is_local = true;
        } else if (name.keyword == define && is_first_operand) {
            add_text_name(name, Kind::text, get_rest_of_line(name));
        } else if (name.keyword == module && is_first_operand) {
            open_module(name);
        } else if (name.keyword == structure && is_first_operand && is_in_structure()) {
            read_structure_name(name);
        }
    }

    void read_label(const NameToken& name, KeywordKind keyword) {
        if (get_last_component(name.text).empty()) return;
        if (keyword == KeywordKind::macro) return read_macro_name(name);
        if (keyword == KeywordKind::register_alias) return add_text_name(name, Kind::text, get_rest_of_line(name));
        if (is_in_structure()) return read_field(name);
        const auto macro = std::ranges::find(blocks_.rbegin(), blocks_.rend(), KeywordKind::macro, &SourceBlock::kind);
        const bool is_in_macro = macro != blocks_.rend();
        const bool is_unique = !is_z80_ && name.text.ends_with(unique_suffix);
        if (IndexedSymbol* declared = table_.find_mutable_in_blocks(name.text, position_)) {
            if (declared->kind == Kind::label && is_z80_ && name.text[0] != '.') move_local_definition(*declared, name);
        } else if (is_in_macro && (is_unique || (is_z80_ && name.text.starts_with('.')))) {
            add_block_symbol(name, Kind::label, **macro).is_local = true;
        } else if (is_z80_ && is_digit(name.text.front())) {
            IndexedSymbol& label = add_symbol(name, Kind::label, std::string(name.text));
            label.is_local = true;
            table_.temporary_labels_[{position_.file, name.text}].push_back(&label);
        } else if (!name.text.contains('\\')) {
            read_scoped_label(name, keyword == KeywordKind::assignment ? Kind::constant : Kind::label, is_in_macro);
        }
    }

    void read_scoped_label(const NameToken& name, Kind kind, bool is_in_macro) {
        const bool is_local = is_local_spelling(name.text);
        const IndexedSymbol* symbol = attach_assembled_symbols(name);
        // The first label shows whether the file is included in a module.
        if (symbol != nullptr && file_.scopes.size() == 1 && !is_local && !is_in_macro && !name.text.starts_with('@'))
            file_.scopes.front().module_prefix = symbol->name.substr(0, symbol->name.size() - name.text.size());
        if (symbol == nullptr && table_.find_text_name(name.text) != nullptr) return;
        if (symbol == nullptr) {
            // The line was skipped, or it is not the last assignment of a variable.
            IndexedSymbol* existing = table_.find_mutable_in_scope(name.text, position_);
            if (existing == nullptr) {
                existing = &add_symbol(name, kind, qualify_spelling(name.text));
                existing->is_local = is_local;
                table_.symbols_by_name_.emplace(existing->name, existing);
            } else if (existing->kind == Kind::variable && existing->size == 0) {
                set_definition(*existing, name);
            }
            symbol = existing;
        }
        if (!symbol->is_local && !is_in_macro &&
            (symbol->kind == Kind::label || (is_z80_ && symbol->kind == Kind::constant)))
            file_.scopes.push_back({position_.line, file_.scopes.back().module_prefix, symbol->name});
    }

    /// Makes `name` the definition of the assembler's symbols that it spells, and returns the first, or null.
    const IndexedSymbol* attach_assembled_symbols(const NameToken& name) {
        const IndexedSymbol* first = nullptr;
        for (IndexedSymbol* symbol : get_assembled_symbols()) {
            if (!is_spelling_of(name.text, symbol->name)) continue;
            if (symbol->size == 0) set_definition(*symbol, name);
            symbol->origin = first;
            if (first == nullptr) first = symbol;
        }
        if (first != nullptr) get_defined_symbol(name) = first;
        return first;
    }

    void read_structure_name(const NameToken& name) {
        structure_ = nullptr;
        for (IndexedSymbol* symbol : get_assembled_symbols()) {
            if (structure_ == nullptr && !symbol->is_local && is_spelling_of(name.text, symbol->name))
                set_definition(*(structure_ = symbol), name);
        }
    }

    void read_field(const NameToken& name) {
        if (structure_ == nullptr) return;
        const std::string full_name = fmt::format("{}.{}", structure_->name, get_last_component(name.text));
        if (IndexedSymbol* field = find_or_null(table_.symbols_by_name_, full_name)) set_definition(*field, name);
    }

    /// Connects the fields of an instance of a structure, or of a nested structure, to those of its type.
    void read_composed_symbols(std::span<const NameToken> names) {
        if (!is_z80_ || names.size() < 2 ||
            (names[1].role == NameRole::mnemonic && names[1].keyword != KeywordKind::none))
            return;
        const IndexedSymbol* instance = get_defined_symbol(names[0]);
        const IndexedSymbol* type = instance != nullptr ? table_.find_in_scope(names[1].text, position_) : nullptr;
        if (type == nullptr) return;
        for (IndexedSymbol* symbol : get_assembled_symbols()) {
            if (symbol->size != 0 || !symbol->name.starts_with(instance->name)) continue;
            if (const IndexedSymbol* field =
                    table_.find_symbol(type->name + symbol->name.substr(instance->name.size())))
                symbol->origin = &field->get_origin();
        }
    }

    void read_macro_name(const NameToken& name) {
        if (attach_assembled_symbols(name) == nullptr) add_text_name(name, Kind::macro, "");
    }

    /// pasmo's LOCAL declares a name, which the label `name` then defines.
    void move_local_definition(IndexedSymbol& symbol, const NameToken& name) {
        set_definition(symbol, name);
        for (const assembler::engine::NameDefinition* hidden :
             get_line_entries(table_.hidden_symbols_, position_.file, position_.line, position_.line)) {
            if (symbol.block->kind == KeywordKind::procedure && is_spelling_of(name.text, hidden->name))
                symbol.value = hidden->value;
        }
    }

    void open_module(const NameToken& name) {
        const std::string full_name = file_.scopes.back().module_prefix + std::string(name.text);
        if (const IndexedSymbol* reopened = table_.find_module(full_name)) {
            get_defined_symbol(name) = reopened;
        } else {
            IndexedSymbol& symbol = add_symbol(name, Kind::module, full_name);
            table_.modules_.emplace(symbol.name, &symbol);
        }
        outer_prefixes_.push_back(file_.scopes.back().module_prefix);
        file_.scopes.push_back({position_.line, full_name + '.'});
    }

    void close_module() {
        file_.scopes.push_back({position_.line, outer_prefixes_.empty() ? "" : outer_prefixes_.back()});
        if (!outer_prefixes_.empty()) outer_prefixes_.pop_back();
    }

    std::string qualify_spelling(std::string_view spelling) const {
        const Scope& scope = file_.scopes.back();
        if (is_z80_ && spelling.starts_with('@') && !spelling.starts_with("@.")) return std::string(spelling.substr(1));
        if (!is_local_spelling(spelling)) return scope.module_prefix + std::string(spelling);
        return fmt::format("{}.{}", scope.label, spelling.substr(spelling.find('.') + 1));
    }

    std::string get_rest_of_line(const NameToken& name) const {
        const std::string_view rest = file_.outline.get_document().get_line(position_.line).substr(name.get_end());
        const std::string_view text = trim(rest.substr(0, rest.find(';')));
        return std::string(is_z80_ ? text : text.substr(text.find_last_of(" \t") + 1));
    }

    const IndexedSymbol*& get_defined_symbol(const NameToken& name) {
        return file_.defined_symbols[static_cast<std::size_t>(&name - file_.outline.get_all_names().data())];
    }

    void set_definition(IndexedSymbol& symbol, const NameToken& name) {
        const std::string_view component = get_last_component(name.text);
        symbol.source = position_;
        symbol.offset = name.offset + static_cast<u32>(component.data() - name.text.data());
        symbol.size = static_cast<u32>(component.size());
        get_defined_symbol(name) = &symbol;
    }

    IndexedSymbol& add_symbol(const NameToken& name, Kind kind, std::string full_name) {
        IndexedSymbol& symbol = table_.symbols_.emplace_back(std::move(full_name), kind);
        set_definition(symbol, name);
        return symbol;
    }

    IndexedSymbol& add_block_symbol(const NameToken& name, Kind kind, const SourceBlock& block) {
        IndexedSymbol& symbol = add_symbol(name, kind, std::string(name.text));
        symbol.block = &block;
        table_.block_symbols_[{position_.file, name.text}].push_back(&symbol);
        return symbol;
    }

    void add_text_name(const NameToken& name, Kind kind, std::string value) {
        if (table_.text_names_.contains(name.text) || table_.find_in_blocks(name.text, position_) != nullptr) return;
        IndexedSymbol& symbol = add_symbol(name, kind, std::string(name.text));
        symbol.value = std::move(value);
        table_.text_names_.emplace(symbol.name, &symbol);
    }

    DefinitionTable& table_;
    File& file_;
    SourceLine position_;
    std::vector<const SourceBlock*> blocks_;  ///< those around the current line, outermost first
    std::vector<std::string> outer_prefixes_;
    IndexedSymbol* structure_ = nullptr;
    bool is_z80_ = table_.cpu_ == Cpu::z80;
};

DefinitionTable::DefinitionTable(const Analysis& analysis, const DocumentStore& documents) : cpu_(analysis.get_cpu()) {
    const NameScanner scanner(cpu_, analysis.source.options.allow_operand_spaces);
    files_.reserve(analysis.files.size());
    for (const Path& path : analysis.files) files_.push_back({{documents.get_shared_document(path), scanner}});
    add_assembled_symbols(analysis);
    for (u32 file = 0; file < files_.size(); ++file) FileReader(*this, file).read_lines();
}

void DefinitionTable::add_assembled_symbols(const Analysis& analysis) {
    using enum IndexedSymbol::Kind;
    using linker::object::SymbolKind;
    const auto add_symbol = [&](IndexedSymbol definition) {
        // A symbol from the command line has no source line.
        const SourceLine source = definition.source;
        if (source.line == 0 || source.file >= files_.size()) return;
        // Each call of a macro has its own copy of a label with `\@`. The label in the macro stands for all of them.
        const std::span<const NameToken> names = get_outline(source.file).get_names(source.line);
        if (!names.empty() && names[0].role == NameRole::label && names[0].text.contains(unique_suffix)) return;
        IndexedSymbol& symbol = symbols_.emplace_back(std::move(definition));
        (symbol.kind == macro ? text_names_ : symbols_by_name_).emplace(symbol.name, &symbol);
        assembled_symbols_.emplace(std::pair(source.file, source.line), &symbol);
    };
    for (const linker::object::ObjectSymbol& symbol : analysis.assembly.object.symbols) {
        if (symbol.kind == SymbolKind::undefined) continue;
        const IndexedSymbol::Kind kind = symbol.kind == SymbolKind::label      ? label
                                         : symbol.kind == SymbolKind::constant ? constant
                                                                               : variable;
        add_symbol({symbol.name, kind, symbol.source, symbol.local, &symbol});
    }
    for (const assembler::engine::NameDefinition& definition : analysis.assembly.other_definitions) {
        if (definition.name.contains('>')) {
            hidden_symbols_.emplace(std::pair(definition.source.file, definition.source.line), &definition);
        } else {
            add_symbol({.name = definition.name,
                        .kind = definition.is_macro ? macro : constant,
                        .source = definition.source,
                        .value = definition.value});
        }
    }
}

const IndexedSymbol* DefinitionTable::find_defined_symbol(u32 file, const NameToken& name) const {
    return files_[file].defined_symbols[static_cast<std::size_t>(&name - get_outline(file).get_all_names().data())];
}

const IndexedSymbol* DefinitionTable::find_symbol(std::string_view full_name) const {
    return find_or_null(symbols_by_name_, full_name);
}

const IndexedSymbol* DefinitionTable::find_module(std::string_view full_name) const {
    return find_or_null(modules_, full_name);
}

const IndexedSymbol* DefinitionTable::find_text_name(std::string_view spelling) const {
    return find_or_null(text_names_, spelling);
}

IndexedSymbol* DefinitionTable::find_mutable_in_blocks(std::string_view spelling, SourceLine position) const {
    const auto entry = block_symbols_.find({position.file, spelling});
    if (entry == block_symbols_.end()) return nullptr;
    IndexedSymbol* innermost = nullptr;
    for (IndexedSymbol* symbol : entry->second) {
        const SourceBlock& block = *symbol->block;
        if (block.first_line <= position.line && position.line <= block.last_line &&
            (innermost == nullptr || block.first_line > innermost->block->first_line))
            innermost = symbol;
    }
    return innermost;
}

IndexedSymbol* DefinitionTable::find_mutable_in_scope(std::string_view spelling, SourceLine position) const {
    const std::vector<Scope>& scopes = files_[position.file].scopes;
    const Scope& scope = *std::prev(std::ranges::upper_bound(scopes, position.line, {}, &Scope::first_line));
    const bool ignores_module = cpu_ == Cpu::z80 && spelling.starts_with('@');
    if (ignores_module) spelling.remove_prefix(1);
    const std::string name = is_local_spelling(spelling)
                                 ? fmt::format("{}{}{}", scope.label, spelling.starts_with('.') ? "" : ".", spelling)
                                 : fmt::format("{}{}", ignores_module ? "" : scope.module_prefix, spelling);
    IndexedSymbol* symbol = find_or_null(symbols_by_name_, name);
    return symbol != nullptr ? symbol : find_or_null(symbols_by_name_, spelling);
}

const IndexedSymbol* DefinitionTable::find_temporary_label(std::string_view spelling, SourceLine position) const {
    const auto entry = temporary_labels_.find({position.file, spelling.substr(0, spelling.find_first_of("_bBfF"))});
    if (entry == temporary_labels_.end()) return nullptr;
    const std::vector<IndexedSymbol*>& labels = entry->second;
    const auto next = std::ranges::upper_bound(labels, position.line, {},
                                               [](const IndexedSymbol* label) { return label->source.line; });
    if (to_lower(spelling.back()) == 'f') return next == labels.end() ? nullptr : *next;
    return next == labels.begin() ? nullptr : *std::prev(next);
}

}  // namespace wick::editor::lsp
