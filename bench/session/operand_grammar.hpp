// The syntax of compound operands in options and test files. Each function splits `text` into trimmed expressions,
// which the caller evaluates, and throws Error if a part is missing. The results are views of `text`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wick::bench::session {

struct RangeSyntax {
    std::string_view first;
    std::optional<std::string_view> last;
    std::optional<std::string_view> length;
};
/// Parses `FIRST..LAST`, `FIRST:LENGTH` or `FIRST`.
RangeSyntax parse_range_syntax(std::string_view text);
/// Parses `FIRST..LAST` or `FIRST`.
RangeSyntax parse_section_syntax(std::string_view text);

struct SequenceSyntax {
    std::string_view first;
    std::optional<std::string_view> last;
    std::optional<std::string_view> step;
};
/// Parses `FIRST[..LAST][ step STEP]`.
SequenceSyntax parse_sequence_syntax(std::string_view text);

struct MouseMovementSyntax {
    std::string_view x;
    std::string_view y;
};
struct KeyPressSyntax {
    std::string_view first_frame;
    std::optional<std::string_view> last_frame;
    std::vector<std::string_view> key_names;
    std::vector<MouseMovementSyntax> mouse_movements;
};
/// Parses `FIRST[..LAST]:KEY[+KEY...]`, where a KEY is a name or `mouse(X,Y)`.
KeyPressSyntax parse_key_press_syntax(std::string_view text);

/// Returns the names in a list such as "bc, de" or "d2-d7/a2-a6", with each register range expanded.
std::vector<std::string> parse_register_list(std::string_view text);

}  // namespace wick::bench::session
