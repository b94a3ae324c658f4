#include "support/utf8.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <iterator>

namespace wick {

std::string convert_to_valid_utf8(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string converted;
    for (auto position = text.begin(); position != text.end();) {
        const auto start = position;
        utf::code_point code_point = utf::utf_traits<char>::decode(position, text.end());
        if (!utf::is_valid_codepoint(code_point) || code_point == 0xFFFE || code_point == 0xFFFF) {
            code_point = static_cast<unsigned char>(*start);
            position = start + 1;
        }
        utf::utf_traits<char>::encode(code_point, std::back_inserter(converted));
    }
    return converted;
}

std::u16string convert_utf8_to_utf16(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char16_t>(std::string(text));
}

}  // namespace wick
