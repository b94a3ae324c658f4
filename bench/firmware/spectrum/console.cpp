#include "bench/firmware/spectrum/console.hpp"

#include <array>

#include "bench/firmware/basic/tokens.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

constexpr u8 comma = 6, enter = 13, ink = 16, at = 22, tab = 23, pound = 0x60, copyright = 0x7F;
constexpr u8 first_block = 0x80, first_graphic = 0x90;
constexpr std::array<std::string_view, 16> blocks{" ", "▝", "▘", "▀", "▗", "▐", "▚", "▜",
                                                  "▖", "▞", "▌", "▛", "▄", "▟", "▙", "█"};
/// Limits the host memory that a program in an endless printing loop can use.
constexpr std::size_t max_text_size = std::size_t{1} << 20;

}  // namespace

void Console::append_separator(char separator) {
    if (!text_.empty() && text_.back() != '\n' && text_.back() != separator) text_ += separator;
}

void Console::print_code(u8 code) {
    if (text_.size() >= max_text_size) return;
    if (pending_operand_count_ > 0) {
        --pending_operand_count_;
    } else if (code < ' ') {
        if (code >= ink && code <= tab) pending_operand_count_ = code >= at ? 2 : 1;
        if (code == enter) text_ += '\n';
        if (code == at) append_separator('\n');
        if (code == comma || code == tab) append_separator(' ');
    } else if (code == pound || code == copyright) {
        text_ += code == pound ? "£" : "©";
    } else if (code < first_block) {
        text_ += static_cast<char>(code);
    } else if (code < first_graphic) {
        text_ += blocks[code - first_block];
    } else if (code < basic::token::first_keyword) {
        text_ += static_cast<char>('A' + code - first_graphic);
    }
    // The ROM prints a keyword's letters through RST 16, so the token itself is ignored.
}

}  // namespace wick::bench::firmware::spectrum
