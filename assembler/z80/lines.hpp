#pragma once

#include <string_view>

namespace wick::assembler::z80 {

/// Returns the index after the string that starts at `position`, or the size of `text` if the string is unterminated.
std::size_t find_string_end(std::string_view text, std::size_t position);
/// Returns whether a string starts at `position`. The apostrophes in `af'` and `1'000` do not start one.
bool is_string_start(std::string_view text, std::size_t position);
/// Returns `line` without its comment, which starts at `;` or, if `allows_slashes`, at `//`.
std::string_view strip_comment(std::string_view line, bool allows_slashes);
/// Returns whether `line` starts with ENDLUA.
bool is_end_of_script(std::string_view line);

}  // namespace wick::assembler::z80
