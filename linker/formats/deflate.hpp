#pragma once

#include "support/bytes.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {

enum class DeflateContainer : u8 { zlib, gzip };

Bytes compress_bytes(ByteView bytes, DeflateContainer container);
/// Decompresses `compressed`. `offset` is its position in the file, for error messages. Throws Error if
/// the result exceeds `max_size` bytes.
Bytes decompress_bytes(ByteView compressed, DeflateContainer container, std::size_t offset = 0,
                       std::size_t max_size = limits::unpacked_size);
u32 compute_crc32(ByteView bytes);

}  // namespace wick::linker::formats
