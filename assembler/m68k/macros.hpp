#pragma once

#include "assembler/m68k/line_parser.hpp"

namespace wick::assembler::m68k {

/// Parses an operation that is not a keyword as a macro call. The macro is looked up when the statement runs.
const Statement* parse_macro_call(LineParser& line);

/// Sets `expanded` to `text`, a line of the running macro, with `\1` and the other backslash sequences replaced.
/// Returns the condition under which the statement of the line can be reused.
engine::ReusePolicy expand_arguments(MotorolaFrontEnd& front, std::string_view text, std::string& expanded);

}  // namespace wick::assembler::m68k
