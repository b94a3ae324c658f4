#pragma once

#include "editor/lsp/protocol.hpp"

namespace wick::editor::lsp {

/// The document that a request is about, which is a source file of `project`.
struct RequestContext {
    Workspace& workspace;
    const Project& project;
    const ClientCapabilities& client;
    const Json& params;
    Path path;
    u32 file = 0;

    const DocumentStore& documents = workspace.get_documents();
    const SymbolIndex& index = project.get_index();
    const SourceOutline& outline = index.definitions.get_outline(file);
    Cpu cpu = project.analysis.get_cpu();

    /// Converts the protocol's `position` to an empty range.
    TextRange to_range(const Json& position) const {
        const auto [line, utf16_offset] = parse_position(position);
        return {path, line, outline.get_document().to_byte_offset(line, utf16_offset)};
    }
    TextRange get_position() const { return to_range(params.at("position")); }
    std::string_view get_line(u32 line) const { return outline.get_document().get_line(line); }
    std::optional<Occurrence> find_occurrence() const {
        const TextRange position = get_position();
        return index.find_occurrence(file, position.line, position.offset);
    }
};

inline Json make_workspace_edit(const DocumentStore& documents, std::span<const TextRange> ranges,
                                std::string_view text) {
    Json changes = Json::object();
    for (const TextRange& range : ranges)
        changes[format_file_uri(range.path)].push_back({{"range", to_json_range(documents, range)}, {"newText", text}});
    return {{"changes", std::move(changes)}};
}

}  // namespace wick::editor::lsp
