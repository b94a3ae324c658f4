#pragma once

#include "editor/lsp/project.hpp"

namespace wick::editor::lsp {

/// Returns the CPU whose mnemonics the source `path` has, or nullopt if a pragma or the file extension already selects
/// it.
std::optional<Cpu> infer_source_cpu(const Path& path, const DocumentStore& documents);

/// If `project` is a module of a larger program, because it uses imports that it declares, returns its source with the
/// options of `wick asm -c`.
std::optional<MainSource> find_object_source(const Project& project);

}  // namespace wick::editor::lsp
