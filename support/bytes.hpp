#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wick {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

constexpr u16 load_le16(const u8* address) { return static_cast<u16>(address[0] | address[1] << 8); }
constexpr u16 load_be16(const u8* address) { return static_cast<u16>(address[0] << 8 | address[1]); }
constexpr u32 load_le32(const u8* address) { return load_le16(address) | u32{load_le16(address + 2)} << 16; }
constexpr u32 load_be32(const u8* address) { return u32{load_be16(address)} << 16 | load_be16(address + 2); }

/// Stores the low `size` bytes of `value`.
constexpr void store_le(u8* address, u32 value, unsigned size) {
    for (unsigned i = 0; i < size; ++i) address[i] = static_cast<u8>(value >> (8 * i));
}
constexpr void store_be(u8* address, u32 value, unsigned size) {
    for (unsigned i = 0; i < size; ++i) address[i] = static_cast<u8>(value >> (8 * (size - 1 - i)));
}

void append_le(Bytes& destination, u32 value, unsigned size);
void append_be(Bytes& destination, u32 value, unsigned size);
void append(Bytes& destination, ByteView bytes);

inline ByteView as_bytes(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
Bytes to_bytes(std::string_view text);

/// Formats each byte as two lower-case hexadecimal digits.
std::string to_hex(ByteView bytes);
/// Parses pairs of hexadecimal digits in either case, optionally separated by spaces. Returns nullopt if malformed.
std::optional<Bytes> from_hex(std::string_view text);

}  // namespace wick
