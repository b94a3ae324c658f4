// Wraps zlib: compression for .szx and .gz files, and CRC-32.

#include "linker/formats/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

int get_window_bits(DeflateContainer container) {
    return container == DeflateContainer::gzip ? MAX_WBITS + 16 : MAX_WBITS;
}

}  // namespace

Bytes compress_bytes(ByteView bytes, DeflateContainer container) {
    z_stream stream{.next_in = bytes.data(), .avail_in = static_cast<uInt>(bytes.size())};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, get_window_bits(container), 8, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_streamp)> stream_guard(&stream, deflateEnd);
    Bytes compressed(deflateBound(&stream, stream.avail_in));
    stream.next_out = compressed.data();
    stream.avail_out = static_cast<uInt>(compressed.size());
    deflate(&stream, Z_FINISH);
    compressed.resize(stream.total_out);
    return compressed;
}

Bytes decompress_bytes(ByteView compressed, DeflateContainer container, std::size_t offset, std::size_t max_size) {
    z_stream stream{.next_in = compressed.data(), .avail_in = static_cast<uInt>(compressed.size())};
    if (inflateInit2(&stream, get_window_bits(container)) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_streamp)> stream_guard(&stream, inflateEnd);
    Bytes bytes;
    std::size_t size = 0;
    int status = Z_OK;
    while (status == Z_OK && size <= max_size) {
        if (size == bytes.size()) bytes.resize(std::min(size * 2 + 0x8000, max_size + 1));
        stream.next_out = &bytes[size];
        stream.avail_out = static_cast<uInt>(bytes.size() - size);
        status = inflate(&stream, Z_NO_FLUSH);
        size = bytes.size() - stream.avail_out;
        // A gzip file is a sequence of members, and may be padded with zeros.
        const bool has_next_member =
            container == DeflateContainer::gzip && stream.avail_in != 0 && *stream.next_in != 0;
        if (status == Z_STREAM_END && has_next_member) status = inflateReset(&stream);
    }
    offset += compressed.size() - stream.avail_in;
    if (size > max_size) {
        fail_at_offset(diag::unpacked_size_limit, offset,
                       "the decompressed data exceeds the unpacked size limit of {} MiB", max_size >> 20);
    }
    if (status == Z_BUF_ERROR) fail_at_offset(diag::truncated_file, offset, "the compressed data is truncated");
    if (status != Z_STREAM_END) {
        fail_at_offset(diag::invalid_compressed_data, offset, "the compressed data is corrupt: {}",
                       stream.msg != nullptr ? stream.msg : zError(status));
    }
    bytes.resize(size);
    return bytes;
}

u32 compute_crc32(ByteView bytes) { return static_cast<u32>(crc32_z(0, bytes.data(), bytes.size())); }

}  // namespace wick::linker::formats
