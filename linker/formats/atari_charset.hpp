// Converts file names between the Atari ST's character set and UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace wick::linker::formats {

std::string convert_atari_to_utf8(std::string_view text);
/// Returns `text` in the ST's character set. A character that the ST lacks becomes '?'. Bytes that are not valid UTF-8
/// are taken to be in the ST's character set already.
std::string convert_utf8_to_atari(std::string_view text);

}  // namespace wick::linker::formats
