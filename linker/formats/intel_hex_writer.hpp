#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace wick::linker::formats {

/// Writes Intel HEX, with up to 16 bytes in a record.
class HexWriter {
public:
    explicit HexWriter(std::string_view line_end = "\n") : line_end_(line_end) {}

    void add_bytes(ByteView bytes, u32 address);
    /// Ends the current data record, so that the next byte starts another.
    void flush_record();
    Bytes finish_file(std::optional<i64> start);

private:
    void add_record(u8 type, u32 address, ByteView data);

    std::string_view line_end_;
    std::string text_;
    Bytes pending_;
    u32 address_ = 0;
};

}  // namespace wick::linker::formats
