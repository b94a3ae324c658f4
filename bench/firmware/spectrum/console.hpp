#pragma once

#include <string>

#include "support/bytes.hpp"

namespace wick::bench::firmware::spectrum {

/// Converts the codes that are printed through RST 16 to UTF-8 text. Colour codes are dropped, AT starts a new line and
/// TAB becomes one space.
class Console {
public:
    void print_code(u8 code);
    const std::string& get_text() const { return text_; }

private:
    void append_separator(char separator);

    std::string text_;
    u32 pending_operand_count_ = 0;  ///< the number of operand bytes that the last control code still needs
};

}  // namespace wick::bench::firmware::spectrum
