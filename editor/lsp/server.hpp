#pragma once

#include <cstdio>
#include <string_view>

#include "assembler/engine/assembly.hpp"

namespace wick::editor::lsp {

/// Serves the Language Server Protocol until the `exit` notification or the end of `input`, and returns the exit
/// status. Threads that read `input` or run tests may still be running, so the caller must then end the process without
/// running static destructors. `default_options` apply to the sources that have no test.
int run_language_server(std::FILE* input, std::FILE* output, std::string_view version,
                        const assembler::engine::AssemblyOptions& default_options);

}  // namespace wick::editor::lsp
