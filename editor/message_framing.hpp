// The base protocol of language servers and debug adapters: each message is a Content-Length header and a JSON body.
#pragma once

#include <cstdio>
#include <expected>
#include <optional>
#include <string>

namespace wick::editor {

/// A message body, or the description of a malformed header.
using FramedMessage = std::expected<std::string, std::string>;

/// Reads the next message from `input`. Returns nullopt at the end of the stream. After a malformed header, the next
/// call resumes at the next "Content-Length:".
std::optional<FramedMessage> read_framed_message(std::FILE* input);

void write_framed_message(std::FILE* output, std::string_view body);

}  // namespace wick::editor
