#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace wick::editor {

/// Parses the body of a message. Throws nlohmann::json::parse_error if it is invalid, or so deeply nested that copying
/// or printing the value would overflow the stack.
inline nlohmann::json parse_json_message(const std::string& text) {
    using Json = nlohmann::json;
    static constexpr int max_depth = 64, syntax_error_id = 101;
    // The library's callback could count the depth, but makes parsing an array of objects quadratic.
    int depth = 0;
    bool is_in_string = false;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        const char character = text[offset];
        if (character == '\\') ++offset;
        if (character == '"') is_in_string = !is_in_string;
        if (is_in_string) continue;
        if (character == ']' || character == '}') --depth;
        if ((character == '[' || character == '{') && ++depth > max_depth) {
            throw Json::parse_error::create(syntax_error_id, offset + 1,
                                            fmt::format("the JSON is nested more than {} deep", max_depth), nullptr);
        }
    }
    return Json::parse(text);
}

}  // namespace wick::editor
