#include "linker/formats/bin.hpp"

#include <algorithm>

#include "linker/formats/byte_reader.hpp"
#include "linker/object/free_space.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {

u32 find_origin(const object::Program& program) {
    std::optional<u32> lowest_address;
    for (const object::Segment& segment : program.segments) {
        if (!segment.bytes.empty())
            lowest_address = std::min(lowest_address.value_or(segment.address), segment.address);
    }
    return lowest_address.value_or(0);
}

Bytes write_bin(const object::Program& program, u8 fill) {
    const u32 origin = find_origin(program);
    object::FreeSpace space;
    Bytes file;
    for (const object::Segment& segment : program.segments) {
        if (segment.bytes.empty()) continue;
        const object::Extent extent{segment.address - origin, u64{segment.address} - origin + segment.size};
        if (extent.end > limits::output_size) {
            fail(diag::image_too_large, "the memory from ${:X} to ${:X} exceeds the output size limit of {} MiB",
                 origin, origin + extent.end - 1, limits::output_size >> 20);
        }
        if (!space.is_free(extent)) {
            fail(diag::format_limitation,
                 "bank {} and another bank both have bytes at ${:04X}-${:04X}, but a .bin holds only one bank per "
                 "address; write a tape or a snapshot",
                 segment.bank, segment.address, segment.address + segment.size - 1);
        }
        space.reserve_extent(extent);
        file.resize(std::max<std::size_t>(file.size(), extent.end), fill);
        std::ranges::copy(segment.bytes, &file[extent.start]);
    }
    return file;
}

object::Program read_bin(ByteView file, Cpu cpu, u32 origin) {
    const u64 address_space_end = cpu == Cpu::z80 ? 0x10000 : 0x1000000;
    if (origin + ByteReader(file).get_remaining_size() > address_space_end) {
        fail_at_offset(diag::image_too_large, address_space_end - std::min<u64>(origin, address_space_end),
                       "the file extends past the end of the address space when loaded at ${:X}; use a lower --origin",
                       origin);
    }
    object::Segment segment{
        origin, no_bank, object::SectionKind::code, static_cast<u32>(file.size()), {file.begin(), file.end()}};
    return {.cpu = cpu, .segments = {std::move(segment)}, .entry = origin};
}

}  // namespace wick::linker::formats
