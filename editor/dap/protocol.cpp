#include "editor/dap/protocol.hpp"

#include <boost/beast/core/detail/base64.hpp>

#include "editor/file_uri.hpp"

namespace wick::editor::dap {
namespace {

namespace base64 = boost::beast::detail::base64;

/// Returns null if the member is absent or null, and `is_optional` is set.
const Json* find_member(const Json& object, const char* name, bool (Json::*has_type)() const,
                        std::string_view type_name, bool is_optional) {
    const auto member = object.find(name);
    if (member == object.end() || member->is_null()) {
        if (!is_optional) fail_request("'{}' is missing; it must be {}", name, type_name);
        return nullptr;
    }
    if (!((*member).*has_type)())
        fail_request("'{}' must be {}, but its type is {}", name, type_name, member->type_name());
    return &*member;
}

}  // namespace

std::string get_string(const Json& object, const char* name, std::optional<std::string_view> fallback) {
    const Json* member = find_member(object, name, &Json::is_string, "a string", fallback.has_value());
    return member ? member->get<std::string>() : std::string(*fallback);
}

i64 get_integer(const Json& object, const char* name, i64 min, i64 max, std::optional<i64> fallback) {
    const Json* member = find_member(object, name, &Json::is_number_integer, "an integer", fallback.has_value());
    if (member == nullptr) return *fallback;
    if (const auto value = member->get<double>(); value < static_cast<double>(min) || value > static_cast<double>(max))
        fail_request("'{}' is {}, but must be from {} to {}", name, member->dump(), min, max);
    return member->get<i64>();
}

bool get_boolean(const Json& object, const char* name, bool fallback) {
    const Json* member = find_member(object, name, &Json::is_boolean, "true or false", true);
    return member ? member->get<bool>() : fallback;
}

i64 get_byte_offset(const Json& object) {
    return get_integer(object, "offset", -max_protocol_offset, max_protocol_offset, 0);
}

const Json& get_array(const Json& object, const char* name) {
    static const Json empty_array = Json::array();
    // Lua has one empty table, which Neovim may send as either type.
    if (object.contains(name) && object[name].is_structured() && object[name].empty()) return empty_array;
    const Json* member = find_member(object, name, &Json::is_array, "an array", true);
    return member ? *member : empty_array;
}

const Json& get_object(const Json& object, const char* name) {
    static const Json empty_object = Json::object();
    if (object.contains(name) && object[name].empty()) return empty_object;
    const Json* member = find_member(object, name, &Json::is_object, "an object", true);
    return member ? *member : empty_object;
}

Json ClientConventions::to_json_source(const std::string& file) const {
    const Path path = normalize_path(file);
    return {{"name", path.filename().string()}, {"path", uses_uris ? format_file_uri(path) : path.string()}};
}

std::string ClientConventions::get_source_path(const Json& arguments) const {
    const std::string path = get_string(get_object(arguments, "source"), "path");
    return uses_uris ? parse_file_uri(path).string() : path;
}

std::string encode_base64(ByteView bytes) {
    std::string text(base64::encoded_size(bytes.size()), '\0');
    base64::encode(text.data(), bytes.data(), bytes.size());
    return text;
}

Bytes decode_base64(std::string_view text) {
    Bytes bytes(text.size());
    const auto [byte_count, character_count] = base64::decode(bytes.data(), text.data(), text.size());
    if (text.substr(character_count).find_first_not_of('=') != std::string_view::npos || character_count % 4 == 1)
        fail_request("'data' is not base64: it is invalid at offset {}", character_count);
    bytes.resize(byte_count);
    return bytes;
}

}  // namespace wick::editor::dap
