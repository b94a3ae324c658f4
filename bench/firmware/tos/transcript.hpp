#pragma once

#include <string>

#include "support/bytes.hpp"

namespace wick::bench::firmware::tos {

/// The text that a program has printed, without VT52 escape sequences or carriage returns.
class Transcript {
public:
    /// Processes a character that was sent to the terminal.
    void add_terminal_character(u8 character);
    /// Appends `character`, even if it is a control code.
    void add_glyph(u8 character);

    const std::string& get_text() const { return text_; }

private:
    std::string text_;
    bool is_after_escape_ = false;
    u8 remaining_parameter_count_ = 0;
};

}  // namespace wick::bench::firmware::tos
