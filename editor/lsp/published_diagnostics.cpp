#include "editor/lsp/published_diagnostics.hpp"

#include <algorithm>

#include "assembler/engine/diagnostic_ids.hpp"

namespace wick::editor::lsp {
namespace {

/// After macro or define substitution, the column of a diagnostic refers to the substituted text.
bool is_column_known(const Diagnostic& diagnostic, const TextDocument& document) {
    const std::string_view line = document.get_line(diagnostic.location.line);
    return diagnostic.location.column != 0 &&
           (line.starts_with(trim(diagnostic.source_line)) || line.starts_with(diagnostic.source_line));
}

/// Returns the name at the location of `diagnostic`, or else the rest of its line.
TextRange get_diagnostic_range(const Diagnostic& diagnostic, const Analysis& analysis, const DocumentStore& documents) {
    const Location& location = diagnostic.location;
    const Path path = documents.resolve_path(location.file.empty() ? analysis.source.path : Path(location.file));
    const std::string_view line = documents.get_document(path).get_line(location.line);
    const bool has_column = is_column_known(diagnostic, documents.get_document(path));
    const auto offset =
        static_cast<u32>(std::min(line.size(), has_column ? location.column - 1 : line.find_first_not_of(" \t")));
    const std::optional<NameToken> name = has_column ? find_name_at(analysis.get_cpu(), line, offset) : std::nullopt;
    const bool starts_name = name && name->offset == offset;
    return {path, location.line, offset,
            starts_name ? static_cast<u32>(name->text.size()) : static_cast<u32>(line.size() - offset)};
}

/// Narrows `range` to the operand in it that has the name at the column of `diagnostic`, if there is one.
TextRange narrow_to_reported_operand(TextRange range, const Diagnostic& diagnostic, Cpu cpu,
                                     const DocumentStore& documents) {
    const std::optional<NameToken> reported = find_name_at(cpu, diagnostic.source_line, diagnostic.location.column - 1);
    if (!reported) return range;
    for (const NameToken& name : scan_names(cpu, documents.get_document(range.path).get_line(range.line))) {
        if (name.role == NameRole::operand && name.offset >= range.offset && name.text == reported->text)
            return {range.path, range.line, name.offset, static_cast<u32>(name.text.size())};
    }
    return range;
}

void append_diagnostic(const Diagnostic& diagnostic, const Analysis& analysis, const DocumentStore& documents,
                       std::map<Path, Json>& diagnostics) {
    constexpr int error_severity = 1, warning_severity = 2;
    const auto make_note = [&](const Diagnostic& source, std::string_view message) {
        const Diagnostic& located = source.location.file.empty() ? diagnostic : source;
        return Json{{"location", to_json_location(documents, get_diagnostic_range(located, analysis, documents))},
                    {"message", message}};
    };
    const auto append_item = [&](const TextRange& range, Json notes) {
        Json item{{"range", to_json_range(documents, range)},
                  {"severity", diagnostic.severity == Severity::error ? error_severity : warning_severity},
                  {"code", diagnostic.id.name},
                  {"source", "wick"},
                  {"message", diagnostic.message}};
        if (!notes.empty()) item["relatedInformation"] = std::move(notes);
        // Two projects may include the same file.
        Json& file_diagnostics = diagnostics[range.path];
        if (std::find(file_diagnostics.begin(), file_diagnostics.end(), item) == file_diagnostics.end())
            file_diagnostics.push_back(std::move(item));
    };
    const auto get_range = [&](const Diagnostic& source) {
        const TextRange range = get_diagnostic_range(source, analysis, documents);
        return diagnostic.id == diag::undefined_symbol && !is_column_known(source, documents.get_document(range.path))
                   ? narrow_to_reported_operand(range, diagnostic, analysis.get_cpu(), documents)
                   : range;
    };
    Json notes = Json::array();
    for (const Diagnostic& note : diagnostic.notes) notes.push_back(make_note(note, note.message));
    append_item(get_range(diagnostic), std::move(notes));
    // The arguments of the outermost macro call may be the cause.
    if (const auto call = std::ranges::find_last_if(diagnostic.notes, &Diagnostic::is_macro_call); !call.empty()) {
        Diagnostic whole_call = call.front();
        whole_call.location.column = 0;
        append_item(get_range(whole_call), Json::array({make_note(diagnostic, "this line of the macro reports it")}));
    }
}

}  // namespace

std::map<Path, Json> collect_diagnostics(Workspace& workspace) {
    std::map<Path, Json> diagnostics;
    for (const auto& [path, document] : workspace.get_open_documents()) diagnostics[path] = Json::array();
    for (const Project* project : workspace.list_open_projects()) {
        const Analysis& analysis = project->analysis;
        for (const std::vector<Diagnostic>* list : {&analysis.assembly.errors, &analysis.assembly.warnings}) {
            for (const Diagnostic& diagnostic : *list) {
                if (diagnostic.severity != Severity::note)
                    append_diagnostic(diagnostic, analysis, workspace.get_documents(), diagnostics);
            }
        }
    }
    return diagnostics;
}

}  // namespace wick::editor::lsp
