#pragma once

#include "assembler/z80/cursor.hpp"
#include "assembler/z80/labels.hpp"

namespace wick::assembler::z80 {

class Z80FrontEnd;

/// A cursor over a line that is being parsed into a statement, with what is known about the line so far.
class StatementCursor : public Cursor {
public:
    StatementCursor(Z80FrontEnd& owner, std::string_view line, bool follows_colon);

    Z80FrontEnd& front_end;
    bool follows_colon;           ///< the text follows a colon in its source line
    bool is_instruction = false;  ///< the line is an instruction without a label
    Label label;                  ///< a directive that defines the label itself, such as EQU, clears it
};

}  // namespace wick::assembler::z80
