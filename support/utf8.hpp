#pragma once

#include <string>
#include <string_view>

namespace wick {

constexpr bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// Decodes each byte of `text` that is not part of a UTF-8 sequence as Latin-1. U+FFFE and U+FFFF count as invalid,
/// because XML forbids them.
std::string convert_to_valid_utf8(std::string_view text);
/// Omits invalid sequences.
std::u16string convert_utf8_to_utf16(std::string_view text);

}  // namespace wick
