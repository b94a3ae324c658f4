#include "bench/firmware/tos/transcript.hpp"

#include <utility>

namespace wick::bench::firmware::tos {

void Transcript::add_terminal_character(u8 character) {
    if (remaining_parameter_count_ != 0) {
        --remaining_parameter_count_;
    } else if (std::exchange(is_after_escape_, false)) {
        remaining_parameter_count_ = character == 'Y' ? 2 : character == 'b' || character == 'c' ? 1 : 0;
    } else if (character >= ' ' || character == '\t') {
        add_glyph(character);
    } else if (character == '\n' || character == '\v' || character == '\f') {
        add_glyph('\n');
    } else {
        is_after_escape_ = character == '\033';
    }
}

void Transcript::add_glyph(u8 character) {
    // Limits the host memory that a program can use by printing in an endless loop.
    constexpr std::size_t max_size = 1 << 20;
    if (text_.size() < max_size) text_ += static_cast<char>(character);
}

}  // namespace wick::bench::firmware::tos
