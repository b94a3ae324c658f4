// Conversions between the Debug Adapter Protocol's JSON and wick's types.
#pragma once

#include <nlohmann/json.hpp>

#include "editor/dap/request_error.hpp"
#include "support/bytes.hpp"

namespace wick::editor::dap {

using Json = nlohmann::json;

/// The CPU is the only thread.
constexpr int cpu_thread_id = 1;
/// The limit of the integers that identify or count things.
constexpr i64 max_protocol_integer = 0x7FFF'FFFF;
/// The largest magnitude of an offset or a count of bytes.
constexpr i64 max_protocol_offset = (i64{1} << 53) - 1;

/// How the client numbers lines and columns, names files and shows variables.
struct ClientConventions {
    u32 first_line = 1;
    u32 first_column = 1;
    bool uses_uris = false;
    bool shows_types = false;

    u32 to_client_line(u32 line) const { return line - 1 + first_line; }
    u32 from_client_line(i64 line) const { return static_cast<u32>(line) + 1 - first_line; }
    /// Returns the protocol's Source for `file`.
    Json to_json_source(const std::string& file) const;
    /// Returns the path of the member `source` of `arguments`.
    std::string get_source_path(const Json& arguments) const;
};

// Each accessor returns the member `name` of `object`, or `fallback` if that is absent or null. It throws RequestError
// if the member has another type, or is absent and there is no fallback.

std::string get_string(const Json& object, const char* name, std::optional<std::string_view> fallback = std::nullopt);
/// Also throws if the value is outside `min..max`.
i64 get_integer(const Json& object, const char* name, i64 min, i64 max, std::optional<i64> fallback = std::nullopt);
bool get_boolean(const Json& object, const char* name, bool fallback);
/// Returns the member `offset`, or 0.
i64 get_byte_offset(const Json& object);
/// The fallback is an empty array.
const Json& get_array(const Json& object, const char* name);
/// The fallback is an empty object.
const Json& get_object(const Json& object, const char* name);

std::string encode_base64(ByteView bytes);
/// Throws RequestError if `text` is not base64.
Bytes decode_base64(std::string_view text);

}  // namespace wick::editor::dap
