// The syntax that the debugger adds around wick's expressions. The results are views of the text.
#pragma once

#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace wick::editor::dap {

struct ExpressionToken {
    enum class Kind : u8 { text, open_bracket, close_bracket };

    Kind kind = Kind::text;
    std::string_view text;  ///< for a close bracket, its size suffix, such as ".w", or ""
};
/// Splits an expression at the brackets of its memory operands, `[ADDRESS]` with an optional `.b`, `.w` or `.l`.
std::vector<ExpressionToken> split_memory_operands(std::string_view text);

struct MessagePart {
    std::string_view text;
    bool is_expression = false;
};
/// Splits a log message into literal text and `{EXPRESSION}`.
std::vector<MessagePart> split_log_message(std::string_view text);

struct HitConditionSyntax {
    std::string_view comparison;  ///< "==", "!=", "<", "<=", ">", ">=" or "%"
    std::string_view count;
};
/// Parses `[COMPARISON] COUNT`. The default comparison is "==".
HitConditionSyntax parse_hit_condition_syntax(std::string_view text);

}  // namespace wick::editor::dap
