// The file names and line numbers that a source reports, and the `#line` directive that changes them.
#pragma once

#include <string>

#include "assembler/engine/assembly.hpp"
#include "assembler/parser/source.hpp"
#include "assembler/z80/statement_cursor.hpp"

namespace wick::assembler::z80 {

/// Returns the file name that line `line_number` of `source` reports.
std::string format_file_name(const parser::Source& source, u32 line_number, engine::FileNameStyle style);

/// Parses `#line NUMBER [FILE]`. Returns null, and consumes nothing, if the line is not that directive.
const Statement* parse_line_directive(StatementCursor& cursor);

}  // namespace wick::assembler::z80
