// The entry points of the assembler.
#pragma once

#include <optional>
#include <string_view>

#include "assembler/engine/assembly.hpp"

namespace wick::assembler {

/// Assembles the file `source`. If the source is invalid, throws an Error with every diagnostic, unless
/// `options.allow_errors` is set. Thread-safe.
engine::Assembly assemble(const Path& source, const engine::AssemblyOptions& options = {});
/// Assembles `text` as if it were the contents of the file `name`.
engine::Assembly assemble(const Path& name, std::string_view text, const engine::AssemblyOptions& options = {});

/// Returns the CPU that the extension of `path` implies, or none if it is not the extension of a source file.
std::optional<Cpu> find_source_cpu(const Path& path);

}  // namespace wick::assembler
