#include "linker/formats/intel_hex_writer.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "support/text.hpp"

namespace wick::linker::formats {

void HexWriter::add_record(u8 type, u32 address, ByteView data) {
    Bytes record{static_cast<u8>(data.size())};
    append_be(record, address, 2);
    record.push_back(type);
    append(record, data);
    record.push_back(static_cast<u8>(-std::ranges::fold_left(record, 0, std::plus())));
    text_ += ':' + to_upper(to_hex(record));
    text_ += line_end_;
}

void HexWriter::flush_record() {
    if (!pending_.empty()) add_record(0, address_, std::exchange(pending_, {}));
}

void HexWriter::add_bytes(ByteView bytes, u32 address) {
    if (address != address_ + pending_.size()) flush_record();
    for (const u8 byte : bytes) {
        if (pending_.empty()) address_ = address;
        pending_.push_back(byte);
        ++address;
        if (pending_.size() == 16) flush_record();
    }
}

Bytes HexWriter::finish_file(std::optional<i64> start) {
    flush_record();
    if (start && *start >= 0) {
        Bytes address;
        append_be(address, static_cast<u32>(*start), 4);
        add_record(3, 0, address);
    }
    add_record(1, 0, {});
    return to_bytes(std::exchange(text_, {}));
}

}  // namespace wick::linker::formats
