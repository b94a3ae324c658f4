#pragma once

#include <string_view>

namespace wick {

/// Removes the byte order mark that Windows editors write at the start of a UTF-8 file.
constexpr std::string_view strip_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

constexpr bool is_utf16(std::string_view text) { return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"); }

}  // namespace wick
