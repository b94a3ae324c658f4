#pragma once

#include "editor/lsp/protocol.hpp"

namespace wick::editor::lsp {

/// Returns the `capabilities` of the reply to `initialize`.
Json get_server_capabilities(const ClientCapabilities& client);

/// Returns the result of the request `method`. Throws ResponseError, or the JSON library's exceptions if `params` is
/// malformed.
Json answer_request(Workspace& workspace, const ClientCapabilities& client, std::string_view method,
                    const Json& params);

}  // namespace wick::editor::lsp
