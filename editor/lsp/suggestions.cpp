#include "editor/lsp/suggestions.hpp"

#include <algorithm>

#include "assembler/keyword_list.hpp"

namespace wick::editor::lsp {
namespace {

struct Candidate {
    std::string spelling;
    const IndexedSymbol* symbol = nullptr;  ///< null for a keyword
};

/// Returns what may be written in place of `name`: mnemonics and macros, or else symbols.
std::vector<Candidate> list_candidates(const RequestContext& context, const NameToken& name, u32 line) {
    const bool is_mnemonic = name.role == NameRole::mnemonic;
    std::vector<Candidate> candidates;
    if (is_mnemonic) {
        const bool is_upper_case = to_lower(name.text) != name.text && to_upper(name.text) == name.text;
        for (const std::string_view keyword : assembler::list_keywords(context.cpu))
            candidates.push_back({is_upper_case ? to_upper(keyword) : std::string(keyword)});
    }
    for (const IndexedSymbol& symbol : context.index.definitions.get_symbols()) {
        if (is_mnemonic != (symbol.kind == IndexedSymbol::Kind::macro)) continue;
        const std::string_view spelling = context.index.get_relative_name(symbol, {context.file, line});
        if (!spelling.empty()) candidates.push_back({std::string(spelling), &symbol});
    }
    return candidates;
}

struct Replacement {
    TextRange range;
    std::string text;
};

std::optional<Replacement> correct_name(const RequestContext& context, const TextRange& start) {
    const std::span<const NameToken> names = context.outline.get_names(start.line);
    const auto name = std::ranges::find(names, start.offset, &NameToken::offset);
    if (name == names.end()) return std::nullopt;
    std::string_view word = name->text;
    if (context.cpu == Cpu::m68000 && word.size() > 2 && word[word.size() - 2] == '.') word.remove_suffix(2);
    const std::vector<Candidate> candidates = list_candidates(context, *name, start.line);
    std::vector<std::string_view> spellings;
    spellings.reserve(candidates.size());
    for (const Candidate& candidate : candidates) spellings.push_back(candidate.spelling);
    const std::string_view closest = find_closest_word(word, spellings);
    if (closest.empty() || closest == word) return std::nullopt;
    return Replacement{{start.path, start.line, start.offset, static_cast<u32>(word.size())}, std::string(closest)};
}

/// Sign-extends a literal such as `$ff8240.w` at `start`.
std::optional<Replacement> correct_short_address(const RequestContext& context, TextRange start) {
    const std::string line = to_lower(context.get_line(start.line));
    const std::size_t digits_offset = line.find('$', start.offset) + 1;
    const std::size_t end = std::min(line.size(), line.find_first_not_of("0123456789abcdef", digits_offset));
    const std::string_view digits = std::string_view(line).substr(digits_offset, end - digits_offset);
    const std::string_view rest = std::string_view(line).substr(end);
    if (context.cpu != Cpu::m68000 || digits_offset == 0 || digits_offset > start.offset + 2 ||
        (!rest.starts_with(".w") && !rest.starts_with(").w")) ||
        (digits.size() != 4 && (digits.size() != 6 || !digits.starts_with("ff"))) || digits[digits.size() - 4] < '8')
        return std::nullopt;
    return Replacement{
        {start.path, start.line, static_cast<u32>(digits_offset - 1), static_cast<u32>(digits.size() + 1)},
        fmt::format("$ffff{}", digits.substr(digits.size() - 4))};
}

}  // namespace

Json answer_completion(const RequestContext& context) {
    constexpr std::size_t max_item_count = 1000;
    constexpr int keyword_kind = 14;
    // The protocol's CompletionItemKind, in the order of IndexedSymbol::Kind.
    // Constant (21) is not in the protocol's first version, which has Value (12).
    const int constant_kind =
        context.client.has_member("/textDocument/completion/completionItemKind/valueSet") ? 21 : 12;
    const std::array item_kinds{3, constant_kind, 6, 2, constant_kind, 9};

    // A letter at the position is part of a name unless it is in a comment, a string or a number.
    TextRange range = context.get_position();
    const std::string line = fmt::format("{}x", context.get_line(range.line).substr(0, range.offset));
    std::vector<NameToken> names;
    NameScanner(context.cpu, context.project.analysis.source.options.allow_operand_spaces).scan_line(line, names);
    Json items = Json::array();
    if (names.empty() || names.back().get_end() != line.size() || names.back().role == NameRole::label ||
        names.back().role == NameRole::file_name || context.outline.is_raw_text(range.line))
        return {{"isIncomplete", false}, {"items", items}};
    NameToken name = names.back();
    name.text.remove_suffix(1);
    range = {range.path, range.line, name.offset, static_cast<u32>(name.text.size())};

    const Json json_range = to_json_range(context.documents, range);
    const auto has_prefix = [&](std::string_view text) {
        return equals_ignoring_case(text.substr(0, name.text.size()), name.text);
    };
    for (const auto& [spelling, symbol] : list_candidates(context, name, range.line)) {
        const std::string& label = symbol == nullptr || has_prefix(spelling) ? spelling : symbol->name;
        if (!has_prefix(label) || (&label != &spelling && symbol->is_local && context.cpu != Cpu::z80)) continue;
        items.push_back({{"label", label},
                         {"kind", symbol != nullptr ? item_kinds[std::to_underlying(symbol->kind)] : keyword_kind},
                         {"detail", symbol != nullptr ? context.index.format_value(*symbol) : ""},
                         {"textEdit", {{"range", json_range}, {"newText", label}}}});
        if (items.size() == max_item_count) break;
    }
    return {{"isIncomplete", items.size() == max_item_count}, {"items", std::move(items)}};
}

Json answer_code_actions(const RequestContext& context) {
    Json actions = Json::array();
    if (context.client.has_member("/textDocument/codeAction") &&
        !context.client.has_member("/textDocument/codeAction/codeActionLiteralSupport"))
        return actions;
    const Json& request = context.params.at("context");
    if (const Json kinds = request.value("only", Json());
        kinds.is_array() && std::ranges::count(kinds, Json("quickfix")) == 0)
        return actions;
    for (const Json& diagnostic : request.at("diagnostics")) {
        if (diagnostic.value("source", Json()) != "wick") continue;
        const TextRange start = context.to_range(diagnostic.at("range").at("start"));
        const Json code = diagnostic.value("code", Json());
        const std::optional<Replacement> replacement =
            code == "undefined-symbol" || code == "unknown-instruction" ? correct_name(context, start)
            : code == "value-out-of-range"                              ? correct_short_address(context, start)
                                                                        : std::nullopt;
        if (!replacement) continue;
        actions.push_back(
            {{"title", fmt::format("Replace with '{}'", replacement->text)},
             {"kind", "quickfix"},
             {"isPreferred", true},
             {"diagnostics", Json::array({diagnostic})},
             {"edit", make_workspace_edit(context.documents, {&replacement->range, 1}, replacement->text)}});
    }
    return actions;
}

}  // namespace wick::editor::lsp
