#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Parses a line that defines a symbol in the format of wick, sjasmplus, pasmo, nm, z88dk (.map) or SDCC (.noi, .map).
/// Returns nullopt for any other line, such as a heading.
std::optional<object::Symbol> parse_symbol_line(std::string_view line);

}  // namespace wick::linker::formats
