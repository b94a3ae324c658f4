#pragma once

#include <map>

#include "editor/lsp/project.hpp"

namespace wick::editor::lsp {

/// The code that one source line produced. A line in a repeat or a macro produces code several times.
struct LineCode {
    std::vector<Bytes> expansions;
    bool is_in_macro = false;
};

/// Returns the code of the lines `first_line` to `last_line` of `file`. The code of a macro call is its whole
/// expansion, and that of the directive of an outermost repeat is all its iterations.
std::map<u32, LineCode> collect_line_code(const Project& project, u32 file, u32 first_line, u32 last_line);

/// Formats the cycles of `code`: "7", "7-12", or "8 x 4 = 32" for a line that is repeated.
std::string format_line_cycles(Cpu cpu, const LineCode& code);

/// Returns the bytes, the cycles and the flags of `code`, as Markdown.
std::string describe_line_code(Cpu cpu, const LineCode& code);

}  // namespace wick::editor::lsp
