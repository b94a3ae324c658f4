#include "support/bytes.hpp"

#include <charconv>

namespace wick {

void append_le(Bytes& destination, u32 value, unsigned size) {
    destination.resize(destination.size() + size);
    store_le(destination.data() + destination.size() - size, value, size);
}

void append_be(Bytes& destination, u32 value, unsigned size) {
    destination.resize(destination.size() + size);
    store_be(destination.data() + destination.size() - size, value, size);
}

void append(Bytes& destination, ByteView bytes) { destination.append_range(bytes); }

Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }

std::string to_hex(ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    text.reserve(bytes.size() * 2);
    for (const u8 byte : bytes) {
        text += digits[byte >> 4];
        text += digits[byte & 15];
    }
    return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
    Bytes bytes;
    while (!text.empty()) {
        if (text.front() == ' ') {
            text.remove_prefix(1);
            continue;
        }
        u8 byte = 0;
        if (text.size() < 2 || std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2) {
            return std::nullopt;
        }
        bytes.push_back(byte);
        text.remove_prefix(2);
    }
    return bytes;
}

}  // namespace wick
