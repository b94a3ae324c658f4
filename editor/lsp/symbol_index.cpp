// A name resolves through the references that the assembler recorded for its line. Where it recorded none, as in a
// skipped branch, a macro argument or an export, the name is looked up in the enclosing scopes.
#include "editor/lsp/symbol_index.hpp"

#include <algorithm>

namespace wick::editor::lsp {
namespace {

/// Returns whether `name` is a register or a condition unless the assembler says otherwise.
bool is_z80_operand_keyword(std::string_view name) {
    constexpr std::string_view words = " a b c d e h l i r af bc de hl ix iy sp ixh ixl iyh iyl nz z nc po pe p m ";
    return name.size() <= 3 && words.contains(' ' + to_lower(name) + ' ');
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto is_same_letter = [](char first, char second) { return to_lower(first) == to_lower(second); };
    return text.size() >= part.size() && !std::ranges::search(text, part, is_same_letter).empty();
}

}  // namespace

const IndexedSymbol* SymbolIndex::resolve_recorded_name(const NameToken& name, SourceLine position) const {
    using assembler::engine::SymbolReference;
    const auto get_line = [](const SymbolReference& item) { return std::pair(item.source.file, item.source.line); };
    const IndexedSymbol* substituted_match = nullptr;
    for (const SymbolReference& reference : std::ranges::equal_range(
             analysis_.assembly.references, std::pair(position.file, position.line), {}, get_line)) {
        if (!is_spelling_of(name.text, reference.name)) continue;
        if (reference.column == name.offset + 1) return definitions.find_symbol(reference.name);
        // On the 68000, the column of `global\.local` is that of its first part.
        if (substituted_match == nullptr && (reference.column == 0 || name.text.starts_with('.')))
            substituted_match = definitions.find_symbol(reference.name);
    }
    return substituted_match;
}

const IndexedSymbol* SymbolIndex::resolve_mnemonic(const NameToken& name, SourceLine position) const {
    if (const IndexedSymbol* macro = definitions.find_text_name(name.text)) return macro;
    if (name.keyword != KeywordKind::none) return nullptr;
    if (const IndexedSymbol* structure =
            analysis_.get_cpu() == Cpu::z80 ? definitions.find_in_scope(name.text, position) : nullptr)
        return structure;
    // The line would be an error unless names ignore letter case.
    for (const assembler::engine::NameDefinition& definition : analysis_.assembly.other_definitions) {
        if (definition.is_macro && equals_ignoring_case(definition.name, name.text))
            return definitions.find_text_name(definition.name);
    }
    return nullptr;
}

const IndexedSymbol* SymbolIndex::resolve_name(const NameToken& name, SourceLine position) const {
    const bool is_z80 = analysis_.get_cpu() == Cpu::z80;
    if (is_z80 && is_digit(name.text.front())) return definitions.find_temporary_label(name.text, position);
    if (const IndexedSymbol* local = definitions.find_in_blocks(name.text, position)) return local;
    if (const IndexedSymbol* recorded = resolve_recorded_name(name, position)) return recorded;
    if (name.role == NameRole::mnemonic) return resolve_mnemonic(name, position);
    const IndexedSymbol* text_name = definitions.find_text_name(name.text);
    if (text_name != nullptr && text_name->kind == IndexedSymbol::Kind::text) return text_name;
    if (is_z80 && name.role == NameRole::operand && is_z80_operand_keyword(name.text)) return nullptr;
    const IndexedSymbol* symbol = definitions.find_in_scope(name.text, position);
    return symbol != nullptr ? symbol : text_name;
}

void SymbolIndex::append_occurrences(const NameToken& name, SourceLine position,
                                     std::vector<Occurrence>& occurrences) const {
    if (name.role == NameRole::file_name) return;
    NameToken spelling = name;
    const IndexedSymbol* symbol = definitions.find_defined_symbol(position.file, name);
    if (symbol == nullptr) symbol = resolve_name(name, position);
    if (symbol == nullptr && analysis_.get_cpu() == Cpu::m68000 && name.text.size() > 2 &&
        name.text[name.text.size() - 2] == '.') {
        spelling.text.remove_suffix(2);  // a size suffix
        symbol = resolve_name(spelling, position);
    }
    // Each earlier component of the spelling names the corresponding prefix of the full name.
    for (std::string_view full_name = symbol != nullptr ? std::string_view(symbol->name) : ""; !full_name.empty();) {
        const std::string_view component = get_last_component(spelling.text);
        const auto start = static_cast<u32>(component.data() - name.text.data());
        if (symbol != nullptr && !component.empty()) {
            occurrences.push_back({symbol,
                                   {analysis_.files[position.file], position.line, name.offset + start,
                                    static_cast<u32>(component.size())}});
        }
        if (start < 2 || full_name.size() <= component.size()) break;
        spelling.text = spelling.text.substr(0, start - 1);
        full_name.remove_suffix(component.size() + 1);
        const IndexedSymbol* module =
            symbol != nullptr && symbol->is_local ? nullptr : definitions.find_module(full_name);
        symbol = module != nullptr ? module : definitions.find_symbol(full_name);
    }
}

std::optional<Occurrence> SymbolIndex::find_occurrence(u32 file, u32 line, u32 offset) const {
    std::vector<Occurrence> occurrences;
    for (const NameToken& name : definitions.get_outline(file).get_names(line)) {
        if (name.offset <= offset && offset <= name.get_end()) append_occurrences(name, {file, line}, occurrences);
    }
    for (const Occurrence& occurrence : occurrences) {
        if (occurrence.range.offset <= offset && offset <= occurrence.range.offset + occurrence.range.size)
            return occurrence;
    }
    // The offset is at a prefix or a suffix, such as the dot of `.loop`.
    return occurrences.empty() ? std::nullopt : std::optional(occurrences.front());
}

std::vector<TextRange> SymbolIndex::list_occurrences(const IndexedSymbol& symbol) const {
    const std::string_view component =
        get_last_component(std::string_view(symbol.name).substr(symbol.name.rfind('>') + 1));
    std::vector<Occurrence> occurrences;
    for (u32 file = 0; file < analysis_.files.size(); ++file) {
        const SourceOutline& outline = definitions.get_outline(file);
        for (u32 line = 1; line <= outline.get_document().get_line_count(); ++line) {
            for (const NameToken& name : outline.get_names(line)) {
                if (contains_ignoring_case(name.text, component)) append_occurrences(name, {file, line}, occurrences);
            }
        }
    }
    std::vector<TextRange> ranges;
    for (Occurrence& occurrence : occurrences) {
        if (&occurrence.symbol->get_origin() == &symbol.get_origin()) ranges.push_back(std::move(occurrence.range));
    }
    std::ranges::sort(ranges);
    ranges.erase(std::ranges::unique(ranges).begin(), ranges.end());
    return ranges;
}

TextRange SymbolIndex::get_definition_range(const IndexedSymbol& symbol) const {
    const IndexedSymbol& origin = symbol.get_origin();
    return {analysis_.files[origin.source.file], origin.source.line, origin.offset, origin.size};
}

std::vector<const IndexedSymbol*> SymbolIndex::list_file_symbols(u32 file) const {
    std::vector<const IndexedSymbol*> symbols;
    for (const IndexedSymbol& symbol : definitions.get_symbols()) {
        if (symbol.source.file == file && symbol.size != 0 && symbol.origin == nullptr) symbols.push_back(&symbol);
    }
    std::ranges::stable_sort(
        symbols, {}, [](const IndexedSymbol* symbol) { return std::pair(symbol->source.line, symbol->offset); });
    return symbols;
}

std::string_view SymbolIndex::get_relative_name(const IndexedSymbol& symbol, SourceLine position) const {
    const std::string_view name = symbol.name;
    if (symbol.block != nullptr) return definitions.find_in_blocks(name, position) == &symbol ? name : "";
    if (is_digit(name.front())) return "";
    for (std::size_t separator = name.size();
         separator != 0 && (separator = name.rfind('.', separator - 1)) != std::string_view::npos;) {
        for (const std::string_view spelling : {name.substr(separator + 1), name.substr(separator)}) {
            if (definitions.find_in_scope(spelling, position) == &symbol) return spelling;
        }
    }
    // Only sjasmplus can qualify a local label with a dot.
    return symbol.is_local && analysis_.get_cpu() != Cpu::z80 ? "" : name;
}

std::string SymbolIndex::format_value(const IndexedSymbol& symbol) const {
    const linker::object::ObjectSymbol* object_symbol = symbol.object_symbol;
    if (object_symbol == nullptr) return symbol.value;
    auto value = static_cast<u32>(object_symbol->value);
    if (object_symbol->section != linker::object::ObjectSymbol::no_section) {
        const linker::object::Section& section = analysis_.assembly.object.sections[object_symbol->section];
        if (!section.placement.address) return fmt::format("${:X} in the section {}", value, section.name);
        value += *section.placement.address;
    }
    return fmt::format("${:X} ({}){}", value, static_cast<i32>(value),
                       object_symbol->bank == no_bank ? "" : fmt::format(" in bank {}", object_symbol->bank));
}

}  // namespace wick::editor::lsp
