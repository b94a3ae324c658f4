#pragma once

#include <algorithm>

#include "linker/formats/errors.hpp"

namespace wick::linker::formats {

/// Reads the fields of a file, or of a region of it, with bounds checks. Each `description` names the field in errors.
class ByteReader {
public:
    explicit ByteReader(ByteView file) : bytes_(file) {
        if (file.empty()) fail_at_offset(diag::truncated_file, 0, "the file is empty");
    }

    /// Returns the current offset from the start of the file.
    std::size_t get_offset() const { return base_ + position_; }
    std::size_t get_remaining_size() const { return bytes_.size() - position_; }

    ByteView read_bytes(u64 size, std::string_view description) {
        if (size > get_remaining_size()) {
            fail_at_offset(diag::truncated_file, get_offset(),
                           "{} is truncated: its size is {}, but the remaining size of {} is {}", description, size,
                           name_, get_remaining_size());
        }
        position_ += size;
        return bytes_.subspan(position_ - size, size);
    }
    ByteView read_remaining() { return read_bytes(get_remaining_size(), name_); }
    /// Consumes `size` bytes and returns a reader for them. `description` must outlive that reader.
    ByteReader read_region(u64 size, std::string_view description) {
        const std::size_t start = get_offset();
        return {read_bytes(size, description), start, description};
    }
    /// Returns a reader for the `size` bytes at `position`, relative to this reader's start, without consuming them.
    ByteReader get_region(u64 position, u64 size, std::string_view description) const {
        if (position > bytes_.size())
            fail_at_offset(diag::truncated_file, base_ + position, "{} starts after the end of {}", description, name_);
        ByteReader region_reader = *this;
        region_reader.position_ = position;
        return region_reader.read_region(size, description);
    }

    u8 read_u8(std::string_view description = "a field") { return read_bytes(1, description)[0]; }
    u16 read_le16(std::string_view description = "a field") { return load_le16(read_bytes(2, description).data()); }
    u16 read_be16(std::string_view description = "a field") { return load_be16(read_bytes(2, description).data()); }
    u32 read_le32(std::string_view description = "a field") { return load_le32(read_bytes(4, description).data()); }
    u32 read_be32(std::string_view description = "a field") { return load_be32(read_bytes(4, description).data()); }
    void skip_bytes(u64 size) { read_bytes(size, "a field"); }

    /// Consumes `signature`. Throws Error, naming `format`, if the next bytes differ.
    void expect_signature(std::string_view signature, std::string_view format) {
        const std::size_t start = get_offset();
        if (as_text(read_bytes(signature.size(), "the signature")) != signature) {
            fail_at_offset(diag::invalid_signature, start, "the file is not {}: its signature does not match", format);
        }
    }

private:
    ByteReader(ByteView bytes, std::size_t base, std::string_view name) : bytes_(bytes), base_(base), name_(name) {}

    ByteView bytes_;
    std::size_t base_ = 0;
    std::size_t position_ = 0;
    std::string_view name_ = "the file";
};

/// Appends `text`, truncated or padded to `size` bytes.
inline void append_padded(Bytes& destination, std::string_view text, std::size_t size, u8 padding) {
    append(destination, as_bytes(text.substr(0, size)));
    destination.insert(destination.end(), size - std::min(size, text.size()), padding);
}

/// Returns the text of `field`, up to the first NUL and without trailing spaces.
inline std::string strip_padding(ByteView field) {
    const std::string_view text = as_text(field).substr(0, as_text(field).find('\0'));
    return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

}  // namespace wick::linker::formats
