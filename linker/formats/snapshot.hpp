#pragma once

#include "linker/formats/byte_reader.hpp"

/// Validation that the .sna, .z80 and .szx readers share.
namespace wick::linker::formats {

/// Reads the interrupt mode from the bits of the next byte that `mask` selects.
inline u8 read_interrupt_mode(ByteReader& reader, u8 mask = 0xFF) {
    const u8 mode = reader.read_u8() & mask;
    if (mode > 2)
        fail_at_offset(diag::invalid_snapshot, reader.get_offset() - 1,
                       "the interrupt mode {} is out of range (0 to 2)", mode);
    return mode;
}

/// Throws the Error for a snapshot taken with the ROM of `device` paged in, which cannot resume in the Spectrum ROM.
[[noreturn]] inline void fail_paged_rom(std::size_t offset, std::string_view device) {
    fail_at_offset(diag::unsupported_snapshot, offset, "the {} ROM is paged in, which wick does not emulate", device);
}

}  // namespace wick::linker::formats
