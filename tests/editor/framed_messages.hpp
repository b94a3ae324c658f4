#pragma once

#include <nlohmann/json.hpp>

namespace wick::test {

/// Parses the standard output of `wick lsp` or `wick dap`.
inline std::vector<nlohmann::json> parse_framed_messages(const std::string& output) {
    std::vector<nlohmann::json> messages;
    for (std::size_t offset = 0; offset < output.size();) {
        const std::size_t size = std::stoul(output.substr(offset + std::string_view("Content-Length:").size(), 20));
        offset = output.find("\r\n\r\n", offset) + 4;
        messages.push_back(nlohmann::json::parse(output.substr(offset, size)));
        offset += size;
    }
    return messages;
}

}  // namespace wick::test
