#include "editor/file_uri.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "support/bytes.hpp"
#include "support/text.hpp"

namespace wick::editor {
namespace {

constexpr std::string_view file_scheme = "file:";

bool has_windows_paths() { return Path("C:/").is_absolute(); }

std::string decode_percent_escapes(std::string_view text) {
    std::string result;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        const std::optional<Bytes> escaped = text[offset] == '%' ? from_hex(text.substr(offset + 1, 2)) : std::nullopt;
        const bool is_escape = escaped && escaped->size() == 1;
        result += is_escape ? static_cast<char>(escaped->front()) : text[offset];
        if (is_escape) offset += 2;
    }
    return result;
}

}  // namespace

Path normalize_path(const Path& path) {
    std::error_code ignored;
    const Path normal_path = fs::absolute(path, ignored).lexically_normal();
    return normal_path.has_filename() ? normal_path : normal_path.parent_path();
}

bool is_file_uri(std::string_view uri) {
    return equals_ignoring_case(uri.substr(0, file_scheme.size()), file_scheme) &&
           uri.substr(file_scheme.size()).starts_with('/');
}

Path parse_file_uri(std::string_view uri) {
    if (!is_file_uri(uri)) throw std::invalid_argument(fmt::format("'{}' is not the URI of a file", uri));
    std::string path = decode_percent_escapes(uri.substr(file_scheme.size()));
    // On Windows, a host name remains as the start of a UNC path.
    if (path.starts_with("///") || path.starts_with("//localhost/") || (!has_windows_paths() && path.starts_with("//")))
        path.erase(0, path.find('/', 2));
    if (has_windows_paths() && path.size() > 2 && path[2] == ':') path = to_upper(path[1]) + path.substr(2);
    return normalize_path(path);
}

std::string format_file_uri(const Path& path) {
    const std::string text = path.generic_string();
    std::string uri = !text.starts_with('/') ? "file:///" : text.starts_with("//") ? "file:" : "file://";
    for (const char character : text) {
        const bool is_literal =
            is_letter(character) || is_digit(character) || std::string_view("/:-._~").contains(character);
        uri += is_literal ? std::string(1, character) : fmt::format("%{:02X}", static_cast<u8>(character));
    }
    return uri;
}

}  // namespace wick::editor
