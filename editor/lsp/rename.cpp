#include "editor/lsp/rename.hpp"

#include <algorithm>
#include <set>

namespace wick::editor::lsp {
namespace {

bool has_same_output(const linker::object::Section& first, const linker::object::Section& second) {
    const auto get_target = [](const linker::object::Fixup& fixup) {
        return std::tuple(fixup.offset, fixup.target, fixup.addend);
    };
    return first.size == second.size && first.bytes == second.bytes &&
           std::ranges::equal(first.fixups, second.fixups, {}, get_target, get_target);
}

/// Returns how `after` is worse than `before`, or nullopt.
std::optional<std::string> describe_regression(const assembler::engine::Assembly& before,
                                               const assembler::engine::Assembly& after) {
    if (after.errors.size() > before.errors.size()) {
        const auto error =
            std::ranges::mismatch(after.errors, before.errors, [](const Diagnostic& first, const Diagnostic& second) {
                return first.location.line == second.location.line && first.id == second.id;
            }).in1;
        return fmt::format("cause an error at {}:{}: {}", error->location.file, error->location.line, error->message);
    }
    // Correcting an error changes the bytes.
    if (after.errors.size() == before.errors.size() &&
        !std::ranges::equal(before.object.sections, after.object.sections, has_same_output))
        return fmt::format("change the bytes of {}", Path(before.object.name).filename().string());
    return std::nullopt;
}

}  // namespace

SharedOccurrences find_shared_occurrences(Workspace& workspace, const Project& project, const IndexedSymbol& symbol) {
    using ProjectSymbol = std::pair<const Project*, const IndexedSymbol*>;
    SharedOccurrences result{.projects = {&project}};
    std::set<TextRange> ranges;
    std::map<Path, std::vector<const Project*>> projects_by_file;
    std::vector<ProjectSymbol> symbols{{&project, &symbol.get_origin()}};
    for (std::size_t index = 0; index < symbols.size(); ++index) {
        const auto [owner, definition] = symbols[index];
        result.definitions.push_back(owner->get_index().get_definition_range(*definition));
        for (const TextRange& range : owner->get_index().list_occurrences(*definition)) {
            if (!ranges.insert(range).second) continue;
            const auto [entry, is_new] = projects_by_file.try_emplace(range.path);
            if (is_new) entry->second = workspace.list_projects_of(range.path);
            for (const Project* other : entry->second) {
                const std::optional<u32> file = other->analysis.find_file_index(range.path);
                if (other == owner || !file) continue;
                if (!std::ranges::contains(result.projects, other)) result.projects.push_back(other);
                const std::optional<Occurrence> found =
                    other->get_index().find_occurrence(*file, range.line, range.offset);
                if (found && !std::ranges::contains(symbols, ProjectSymbol(other, &found->symbol->get_origin())))
                    symbols.emplace_back(other, &found->symbol->get_origin());
            }
        }
    }
    result.ranges.assign(ranges.begin(), ranges.end());
    return result;
}

std::expected<std::vector<TextRange>, std::string> plan_rename(Workspace& workspace, const Project& project,
                                                               const IndexedSymbol& symbol, std::string_view new_name) {
    const std::string label_line = fmt::format("{}:", new_name);
    const std::vector<NameToken> names = scan_names(project.analysis.get_cpu(), label_line);
    if (names.size() != 1 || names.front().text != new_name || new_name.find_first_of(".\\") != std::string_view::npos)
        return std::unexpected(fmt::format("'{}' is not a valid name", new_name));
    SharedOccurrences occurrences = find_shared_occurrences(workspace, project, symbol);
    if (std::ranges::contains(occurrences.definitions, 0U, &TextRange::size))
        return std::unexpected(fmt::format("cannot rename '{}', because a macro composes its name", symbol.name));

    DocumentStore edited_documents = workspace.get_documents();
    for (std::span<const TextRange> rest = occurrences.ranges; !rest.empty();) {
        const Path& path = rest.front().path;
        const std::span<const TextRange> ranges = std::ranges::equal_range(rest, path, {}, &TextRange::path);
        edited_documents.set_document(path, std::make_shared<const TextDocument>(
                                                edited_documents.get_document(path).replace_ranges(ranges, new_name)));
        rest = rest.subspan(ranges.size());
    }
    for (const Project* affected : occurrences.projects) {
        const MainSource& source = affected->analysis.source;
        std::optional<std::string> regression =
            describe_regression(affected->analysis.assembly, Analysis(source, edited_documents).assembly);
        // The bytes of __TIME__ may have changed since the analysis, and may change once more between two assemblies.
        for (int attempt = 0; regression && attempt < 2; ++attempt) {
            const Analysis original(source, workspace.get_documents());
            regression = describe_regression(original.assembly, Analysis(source, edited_documents).assembly);
        }
        if (regression)
            return std::unexpected(fmt::format("renaming '{}' to '{}' would {}", symbol.name, new_name, *regression));
    }
    return std::move(occurrences.ranges);
}

}  // namespace wick::editor::lsp
