#include "editor/message_framing.hpp"

#include <fmt/core.h>

#include <charconv>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::editor {
namespace {

/// Reads a line without its line end. Only the end of a long line is kept, which is where a header would follow the
/// body of a malformed message.
std::optional<std::string> read_header_line(std::FILE* input) {
    constexpr std::size_t max_line_size = 1024;
    std::string line;
    for (int character = 0; (character = std::getc(input)) != '\n';) {
        if (character == EOF) return std::nullopt;
        if (line.size() == 2 * max_line_size) line.erase(0, max_line_size);
        if (character != '\r') line += to_lower(static_cast<char>(character));
    }
    return line;
}

}  // namespace

std::optional<FramedMessage> read_framed_message(std::FILE* input) {
    constexpr std::string_view length_name = "content-length:", charset_name = "charset=";
    std::optional<std::string> length_text;
    std::string charset = "utf-8";
    for (bool has_header = false;;) {
        const std::optional<std::string> line = read_header_line(input);
        if (!line) return std::nullopt;
        if (line->empty() && has_header) break;
        has_header = !line->empty();
        if (const std::size_t position = line->rfind(length_name); position != std::string::npos)
            length_text = trim(std::string_view(*line).substr(position + length_name.size()));
        if (const std::size_t position = line->find(charset_name);
            line->starts_with("content-type:") && position != std::string::npos) {
            charset = trim(split(std::string_view(*line).substr(position + charset_name.size()), ';').front());
            std::erase(charset, '"');
        }
    }
    if (!length_text) return std::unexpected("the message has no Content-Length header");

    std::size_t size = 0;
    const char* const end = length_text->data() + length_text->size();
    const auto [parsed_end, error] = std::from_chars(length_text->data(), end, size);
    if (error != std::errc() || parsed_end != end || size > limits::file_size) {
        return std::unexpected(
            fmt::format("Content-Length must be a number from 0 to {}, not '{}'", limits::file_size, *length_text));
    }
    std::string body(size, '\0');
    if (std::fread(body.data(), 1, size, input) != size) return std::nullopt;
    if (charset != "utf-8" && charset != "utf8")
        return std::unexpected(fmt::format("the charset of a message must be utf-8, not '{}'", charset));
    return body;
}

void write_framed_message(std::FILE* output, std::string_view body) {
    const std::string message = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    std::fwrite(message.data(), 1, message.size(), output);
    std::fflush(output);
}

}  // namespace wick::editor
