// The handlers of the requests that query a workspace.
#include "editor/lsp/requests.hpp"

#include <algorithm>
#include <set>

#include "bench/testing/test_file.hpp"
#include "editor/lsp/line_timing.hpp"
#include "editor/lsp/rename.hpp"
#include "editor/lsp/suggestions.hpp"

namespace wick::editor::lsp {
namespace {

/// Returns the input of the program that the file name at the position of the request names.
std::optional<Path> find_included_file(const RequestContext& context) {
    const TextRange position = context.get_position();
    for (const NameToken& name : context.outline.get_names(position.line)) {
        if (name.role != NameRole::file_name || position.offset < name.offset || position.offset > name.get_end())
            continue;
        const Path written_path = parse_include_name(name.text);
        const std::vector<Path>& inputs = context.project.analysis.inputs;
        Path sibling_path = context.documents.resolve_path(context.path.parent_path() / written_path);
        if (std::ranges::contains(inputs, sibling_path)) return sibling_path;
        for (const Path& input : inputs) {
            const Path input_name = written_path.has_extension() ? input.filename() : input.stem();
            if (equals_ignoring_case(input_name.string(), written_path.filename().string())) return input;
        }
    }
    return std::nullopt;
}

Json answer_definition(const RequestContext& context) {
    if (const std::optional<Path> file = find_included_file(context))
        return to_json_location(context.documents, {*file});
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    return occurrence ? to_json_location(context.documents, context.index.get_definition_range(*occurrence->symbol))
                      : Json();
}

Json answer_references(const RequestContext& context) {
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    if (!occurrence) return {};
    const bool includes_definition = context.params.value("/context/includeDeclaration"_json_pointer, true);
    const SharedOccurrences found = find_shared_occurrences(context.workspace, context.project, *occurrence->symbol);
    Json locations = Json::array();
    for (const TextRange& range : found.ranges) {
        if (includes_definition || !std::ranges::contains(found.definitions, range))
            locations.push_back(to_json_location(context.documents, range));
    }
    return locations;
}

Json answer_document_highlights(const RequestContext& context) {
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    if (!occurrence) return {};
    Json highlights = Json::array();
    for (const TextRange& range : context.index.list_occurrences(*occurrence->symbol)) {
        if (range.path == context.path) highlights.push_back({{"range", to_json_range(context.documents, range)}});
    }
    return highlights;
}

bool is_temporary_label(const RequestContext& context, const Occurrence& occurrence) {
    return context.cpu == Cpu::z80 && is_digit(context.get_line(occurrence.range.line)[occurrence.range.offset]);
}

Json answer_prepare_rename(const RequestContext& context) {
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    return occurrence && !is_temporary_label(context, *occurrence) ? to_json_range(context.documents, occurrence->range)
                                                                   : Json();
}

Json answer_rename(const RequestContext& context) {
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    if (!occurrence || is_temporary_label(context, *occurrence))
        throw ResponseError(ErrorCode::request_failed, "there is no named symbol at the cursor");
    auto new_name = context.params.at("newName").get<std::string>();
    if (occurrence->symbol->is_local && new_name.starts_with('.')) new_name.erase(0, 1);
    const auto ranges = plan_rename(context.workspace, context.project, *occurrence->symbol, new_name);
    if (!ranges) throw ResponseError(ErrorCode::request_failed, ranges.error());
    return make_workspace_edit(context.documents, *ranges, new_name);
}

/// Returns `text` as a Markdown code span.
std::string format_code_span(std::string_view text) {
    std::string fence = "`";
    while (text.contains(fence)) fence += '`';
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

Json answer_hover(const RequestContext& context) {
    const Json formats = context.client.get_member("/textDocument/hover/contentFormat");
    const bool is_markdown = !formats.is_array() || std::ranges::count(formats, Json("markdown")) != 0;
    const auto format_code = [&](std::string_view code) {
        return is_markdown ? format_code_span(code) : std::string(code);
    };
    const std::optional<Occurrence> occurrence = context.find_occurrence();
    const u32 line = context.get_position().line;
    std::string text = occurrence ? context.index.format_value(*occurrence->symbol) : "";
    if (!text.empty()) {
        const IndexedSymbol& symbol = *occurrence->symbol;
        text = fmt::format("{} = {}{}", format_code(symbol.name),
                           symbol.kind == IndexedSymbol::Kind::text ? format_code(text) : text,
                           symbol.kind == IndexedSymbol::Kind::variable ? " after its last assignment" : "");
    } else if (const auto lines = collect_line_code(context.project, context.file, line, line); !lines.empty()) {
        text = describe_line_code(context.cpu, lines.begin()->second);
        if (!is_markdown) std::erase(text, '`');
    }
    return text.empty() ? Json()
                        : Json{{"contents", {{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", text}}}};
}

Json answer_inlay_hints(const RequestContext& context) {
    const Json& range = context.params.at("range");
    Json hints = Json::array();
    for (const auto& [line, code] :
         collect_line_code(context.project, context.file, context.to_range(range.at("start")).line,
                           context.to_range(range.at("end")).line)) {
        hints.push_back({{"position", to_json_position(context.documents, {context.path, line},
                                                       static_cast<u32>(context.get_line(line).size()))},
                         {"label", format_line_cycles(context.cpu, code)},
                         {"paddingLeft", true}});
    }
    return hints;
}

Json answer_code_lenses(const RequestContext& context) {
    const Analysis& analysis = context.project.analysis;
    Json lenses = Json::array();
    for (const RoutineLens& lens :
         list_routine_lenses(context.project, context.file, context.workspace.measured_cycles[analysis.source.path],
                             context.workspace.has_unsaved_input(analysis))) {
        lenses.push_back({{"range", to_json_range(context.documents, lens.range)},
                          {"command", {{"title", lens.title}, {"command", ""}}}});
    }
    return lenses;
}

bool is_listed_symbol(const IndexedSymbol& symbol) { return symbol.block == nullptr && !is_digit(symbol.name.front()); }

Json to_json_symbol(const DocumentStore& documents, const SymbolIndex& index, const IndexedSymbol& symbol) {
    // The protocol's SymbolKind, in the order of IndexedSymbol::Kind.
    constexpr std::array symbol_kinds{12, 14, 13, 6, 14, 2};
    return {{"name", symbol.name},
            {"kind", symbol_kinds[std::to_underlying(symbol.kind)]},
            {"location", to_json_location(documents, index.get_definition_range(symbol))}};
}

Json answer_document_symbols(const RequestContext& context) {
    Json symbols = Json::array();
    for (const IndexedSymbol* symbol : context.index.list_file_symbols(context.file)) {
        if (is_listed_symbol(*symbol)) symbols.push_back(to_json_symbol(context.documents, context.index, *symbol));
    }
    return symbols;
}

/// Returns whether the characters of `query` are in `text` in the same order.
bool has_subsequence(std::string_view text, std::string_view query) {
    for (const char character : text) {
        if (query.starts_with(character)) query.remove_prefix(1);
    }
    return query.empty();
}

Json answer_workspace_symbols(Workspace& workspace, const Json& params) {
    const std::string query = to_lower(params.at("query").get<std::string>());
    Json symbols = Json::array();
    std::set<std::pair<TextRange, std::string_view>> listed_symbols;  // two projects may include the same file
    for (const Project* project : workspace.list_open_projects()) {
        const SymbolIndex& index = project->get_index();
        for (const IndexedSymbol& symbol : index.definitions.get_symbols()) {
            if (is_listed_symbol(symbol) && has_subsequence(to_lower(symbol.name), query) &&
                listed_symbols.emplace(index.get_definition_range(symbol), symbol.name).second)
                symbols.push_back(to_json_symbol(workspace.get_documents(), index, symbol));
        }
    }
    return symbols;
}

/// Returns the name and the line of each test in a saved test file, or the first error in the file.
Json answer_test_list(const Path& path) {
    const auto to_json_line = [](u32 line) { return std::max(line, 1U) - 1; };
    Json tests = Json::array();
    try {
        for (const bench::testing::Test& test : bench::testing::read_test_file(path, {}))
            tests.push_back({{"name", test.name}, {"line", to_json_line(test.keys.position.line)}});
    } catch (const Error& error) {
        const Diagnostic& first = error.get_diagnostics().front();
        return {{"tests", tests}, {"error", {{"message", first.message}, {"line", to_json_line(first.location.line)}}}};
    }
    return {{"tests", std::move(tests)}};
}

struct DocumentRequest {
    std::string_view method;
    Json (*answer)(const RequestContext&);
};

constexpr auto document_requests = std::to_array<DocumentRequest>({
    {"textDocument/codeAction", answer_code_actions},
    {"textDocument/codeLens", answer_code_lenses},
    {"textDocument/completion", answer_completion},
    {"textDocument/definition", answer_definition},
    {"textDocument/documentHighlight", answer_document_highlights},
    {"textDocument/documentSymbol", answer_document_symbols},
    {"textDocument/hover", answer_hover},
    {"textDocument/inlayHint", answer_inlay_hints},
    {"textDocument/prepareRename", answer_prepare_rename},
    {"textDocument/references", answer_references},
    {"textDocument/rename", answer_rename},
});

}  // namespace

Json get_server_capabilities(const ClientCapabilities& client) {
    constexpr int incremental_sync = 2;
    return {{"textDocumentSync", {{"openClose", true}, {"change", incremental_sync}, {"save", true}}},
            {"codeActionProvider", true},
            {"codeLensProvider", Json::object()},
            {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
            {"definitionProvider", true},
            {"documentHighlightProvider", true},
            {"documentSymbolProvider", true},
            {"hoverProvider", true},
            {"inlayHintProvider", true},
            {"referencesProvider", true},
            {"renameProvider",
             client.is_true("/textDocument/rename/prepareSupport") ? Json{{"prepareProvider", true}} : Json(true)},
            {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
            {"workspaceSymbolProvider", true}};
}

Json answer_request(Workspace& workspace, const ClientCapabilities& client, std::string_view method,
                    const Json& params) {
    if (method == "workspace/symbol") return answer_workspace_symbols(workspace, params);
    if (method == "wick/listTests") return answer_test_list(get_document_path(params));
    const auto request = std::ranges::find(document_requests, method, &DocumentRequest::method);
    if (request == document_requests.end())
        throw ResponseError(ErrorCode::method_not_found, fmt::format("unknown method '{}'", method));
    const Path path = get_document_path(params);
    const Project& project = workspace.get_project(path);
    const std::optional<u32> file = project.analysis.find_file_index(path);
    return file ? request->answer({workspace, project, client, params, path, *file}) : Json();
}

}  // namespace wick::editor::lsp
