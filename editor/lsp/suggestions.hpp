// The requests that suggest text: completion and quick fixes.
#pragma once

#include "editor/lsp/request_context.hpp"

namespace wick::editor::lsp {

Json answer_completion(const RequestContext& context);

/// Offers a replacement for each misspelt symbol or mnemonic, and for each short address that lacks its sign extension.
Json answer_code_actions(const RequestContext& context);

}  // namespace wick::editor::lsp
