// References and renaming, across all programs that share a file.
#pragma once

#include <expected>

#include "editor/lsp/workspace.hpp"

namespace wick::editor::lsp {

struct SharedOccurrences {
    std::vector<TextRange> ranges;         ///< ordered by path and position
    std::vector<TextRange> definitions;    ///< that of each program; an empty range if a macro composes the name
    std::vector<const Project*> projects;  ///< those that include any of `ranges`
};

/// Returns the occurrences of `symbol` in `project`. Where one is in a file that another program includes too, adds the
/// occurrences of the symbol that it names in that program.
SharedOccurrences find_shared_occurrences(Workspace& workspace, const Project& project, const IndexedSymbol& symbol);

/// Returns the ranges to replace with `new_name` in order to rename `symbol`, or the reason why that is unsafe. It
/// assembles each edited program, which must give the same bytes and no further errors.
std::expected<std::vector<TextRange>, std::string> plan_rename(Workspace& workspace, const Project& project,
                                                               const IndexedSymbol& symbol, std::string_view new_name);

}  // namespace wick::editor::lsp
