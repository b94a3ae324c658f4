// One track of an MFM floppy disk, as the sectors on it and their positions.
#pragma once

#include <array>
#include <vector>

#include "support/bytes.hpp"

namespace wick::bench::chips {

/// An address mark is three sync bytes and a type byte.
constexpr u32 address_mark_size = 4;
constexpr u32 sector_id_size = 4;
constexpr u32 field_crc_size = 2;
/// In the byte stream of Write Track, this code makes the controller write the two bytes of a CRC.
constexpr u8 write_crc_code = 0xF7;

/// A sector's ID field and data field. Offsets are in bytes after the index pulse.
struct FloppySector {
    u8 cylinder = 0;
    u8 side = 0;
    u8 number = 0;
    u8 size_code = 0;
    u32 id_offset = 0;    ///< of the ID field's address mark
    u32 data_offset = 0;  ///< of the first data byte
    Bytes data;           ///< empty if the sector has no data field
    bool is_deleted = false;
    bool has_id_crc_error = false;
    bool has_data_crc_error = false;

    u32 get_size() const { return 128U << (size_code & 3); }
    u32 get_id_end() const { return id_offset + address_mark_size + sector_id_size + field_crc_size; }
};

/// The sectors of a track, in the order in which they pass the head. An unformatted track has none.
using FloppyTrack = std::vector<FloppySector>;

/// The distance from the end of an ID field to the first data byte, as Write Sector lays it out.
constexpr u32 id_to_data_distance = 22 + 12 + address_mark_size;

/// Returns the byte at `offset` of `track`. The gaps between the fields have the standard contents.
u8 read_track_byte(const FloppyTrack& track, u32 offset);

/// Returns the track that Write Track produces from `stream`, in which $F5 and $F6 write sync bytes, and $F7 a CRC.
FloppyTrack format_track(ByteView stream);

}  // namespace wick::bench::chips
