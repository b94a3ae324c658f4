#pragma once

#include "assembler/m68k/line_parser.hpp"

namespace wick::assembler::m68k {

/// A blank starts a comment, so `dc.w 10 * 4` is 10. If `comment` could continue the last expression of `operands`,
/// returns a statement that reports `spaced-expression` and then runs `statement`. Otherwise returns `statement`.
const Statement* check_for_spaced_expression(LineParser& line, std::string_view operands, std::string_view comment,
                                             const Statement* statement);

}  // namespace wick::assembler::m68k
