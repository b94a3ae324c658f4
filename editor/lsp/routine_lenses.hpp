#pragma once

#include <map>

#include "editor/lsp/project.hpp"
#include "editor/lsp/workspace_files.hpp"

namespace wick::editor::lsp {

/// For each routine that a test timed, a summary such as "70,012 of 70,500 cycles".
using MeasuredCycles = std::map<std::string, std::string>;

/// Runs `tests` on the saved sources. It writes no file and runs no command.
MeasuredCycles measure_routine_cycles(std::span<const SourceTest> tests);

struct RoutineLens {
    TextRange range;
    std::string title;
};

/// Returns the size and any measured cycles of each routine in `file`. A routine ends at the first label that its code
/// neither falls through to nor branches to; a label within it gets a lens only if a test timed it.
std::vector<RoutineLens> list_routine_lenses(const Project& project, u32 file, const MeasuredCycles& measured_cycles,
                                             bool has_unsaved_changes);

}  // namespace wick::editor::lsp
