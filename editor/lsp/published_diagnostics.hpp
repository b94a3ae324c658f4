#pragma once

#include "editor/lsp/protocol.hpp"

namespace wick::editor::lsp {

/// Returns the protocol's diagnostics for each file of the workspace's projects. Each open document has an entry.
std::map<Path, Json> collect_diagnostics(Workspace& workspace);

}  // namespace wick::editor::lsp
