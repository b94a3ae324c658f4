#include "linker/formats/plus3dos.hpp"

#include <algorithm>
#include <functional>

namespace wick::linker::formats {

Bytes write_plus3dos(const TapeHeader& header, ByteView data) {
    constexpr u32 header_size = 128;
    const auto size = static_cast<u32>(data.size());
    Bytes file = to_bytes(std::string_view("PLUS3DOS\x1A\x01\x00", 11));
    append_le(file, header_size + size, 4);
    file.push_back(static_cast<u8>(header.type));
    for (const u32 field : {size, u32{header.parameter1}, u32{header.parameter2}}) append_le(file, field, 2);
    file.resize(header_size);
    file.back() = static_cast<u8>(std::ranges::fold_left(file, 0, std::plus()));
    append(file, data);
    return file;
}

}  // namespace wick::linker::formats
