#include "editor/lsp/analysis.hpp"

#include <algorithm>

#include "assembler/assemble.hpp"
#include "assembler/engine/diagnostic_ids.hpp"

namespace wick::editor::lsp {
namespace {

using assembler::engine::Assembly;

Assembly assemble_despite_errors(const MainSource& source, const DocumentStore& documents) {
    assembler::engine::AssemblyOptions options = source.options;
    options.allow_host = false;
    options.source_provider = &documents;
    options.record_references = options.allow_errors = true;
    try {
        return assembler::assemble(source.path, options);
    } catch (const Error& error) {
        return {.inputs = {source.path}, .errors = error.get_diagnostics()};
    }
}

/// An unclosed block or comment hides the rest of the program, which is the usual state while one is being typed.
/// Replaces all but the diagnostics of `assembly` with the result of assembling without the opening line.
void recover_from_unclosed_blocks(Assembly& assembly, const MainSource& source, const DocumentStore& documents) {
    constexpr int max_attempt_count = 3;
    if (!std::ranges::contains(assembly.errors, diag::unclosed_block, &Diagnostic::id)) return;
    std::vector<Diagnostic> errors = assembly.errors, warnings = assembly.warnings;
    DocumentStore edited_documents = documents;
    for (int attempt = 0; attempt < max_attempt_count; ++attempt) {
        const auto error = std::ranges::find(assembly.errors, diag::unclosed_block, &Diagnostic::id);
        if (error == assembly.errors.end()) break;
        TextRange line{documents.resolve_path(error->location.file), error->location.line};
        const TextDocument& document = edited_documents.get_document(line.path);
        line.size = static_cast<u32>(document.get_line(line.line).size());
        edited_documents.set_document(line.path,
                                      std::make_shared<const TextDocument>(document.replace_ranges({&line, 1}, ";")));
        assembly = assemble_despite_errors(source, edited_documents);
    }
    assembly.errors = std::move(errors);
    assembly.warnings = std::move(warnings);
}

}  // namespace

Analysis::Analysis(MainSource main_source, const DocumentStore& documents)
    : source(std::move(main_source)), assembly(assemble_despite_errors(source, documents)) {
    recover_from_unclosed_blocks(assembly, source, documents);
    for (const std::string& file : assembly.object.files) files.push_back(documents.resolve_path(file));
    for (const Path& input : assembly.inputs) inputs.push_back(documents.resolve_path(input));
}

std::optional<u32> Analysis::find_file_index(const Path& path) const {
    const auto file = std::ranges::find(files, path);
    return file == files.end() ? std::nullopt : std::optional(static_cast<u32>(file - files.begin()));
}

bool Analysis::has_input(const Path& path) const { return std::ranges::contains(inputs, path); }

}  // namespace wick::editor::lsp
