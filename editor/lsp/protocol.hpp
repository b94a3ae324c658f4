// Conversions between the Language Server Protocol's JSON and wick's types.
#pragma once

#include <limits>
#include <nlohmann/json.hpp>

#include "editor/lsp/workspace.hpp"

namespace wick::editor::lsp {

using Json = nlohmann::json;

enum class ErrorCode : i32 {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    server_not_initialized = -32002,
    request_failed = -32803,
};

/// Makes the server answer the current request with an error.
struct ResponseError : std::runtime_error {
    ResponseError(ErrorCode error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

    ErrorCode code;
};

/// The `capabilities` of the request `initialize`. Each function takes the JSON Pointer of one.
struct ClientCapabilities {
    Json json;

    bool has_member(const std::string& pointer) const { return json.contains(Json::json_pointer(pointer)); }
    bool is_true(const std::string& pointer) const { return get_member(pointer) == true; }
    /// Returns null if the client has not given the capability.
    Json get_member(const std::string& pointer) const {
        return has_member(pointer) ? json.at(Json::json_pointer(pointer)) : Json();
    }
};

/// Returns the path of the `textDocument` of `params`.
inline Path get_document_path(const Json& params) {
    return parse_file_uri(params.at("textDocument").at("uri").get<std::string>());
}

inline Utf16Position parse_position(const Json& position) {
    const auto get_number = [&](const char* name) {
        const Json& number = position.at(name);
        if (!number.is_number_integer() || number < 0) {
            throw ResponseError(ErrorCode::invalid_params,
                                fmt::format("the {} of a position must be an integer of at least 0", name));
        }
        return static_cast<u32>(std::min<u64>(number.get<u64>(), std::numeric_limits<i32>::max()));
    };
    return {get_number("line") + 1, get_number("character")};
}

inline Json to_json_position(const DocumentStore& documents, const TextRange& range, u32 offset) {
    return {{"line", std::max(range.line, 1U) - 1},
            {"character", documents.get_document(range.path).to_utf16_offset(range.line, offset)}};
}

inline Json to_json_range(const DocumentStore& documents, const TextRange& range) {
    return {{"start", to_json_position(documents, range, range.offset)},
            {"end", to_json_position(documents, range, range.offset + range.size)}};
}

inline Json to_json_location(const DocumentStore& documents, const TextRange& range) {
    return {{"uri", format_file_uri(range.path)}, {"range", to_json_range(documents, range)}};
}

}  // namespace wick::editor::lsp
