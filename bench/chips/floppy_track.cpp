// Converts between a track's sectors and its bytes (Western Digital's FD179X datasheet, "IBM System 34 format").
#include "bench/chips/floppy_track.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <optional>

namespace wick::bench::chips {
namespace {

constexpr u8 sync_byte = 0xA1, gap_byte = 0x4E, id_mark = 0xFE, data_mark = 0xFB, deleted_data_mark = 0xF8;
constexpr u8 write_sync_code = 0xF5, write_index_sync_code = 0xF6, index_sync_byte = 0xC2;
constexpr u32 preamble_size = 12;
/// The controller accepts a data mark only within this many bytes of the ID field.
constexpr u32 max_data_mark_distance = 43;

/// Returns the CRC of a field. `contents` excludes the sync bytes and `mark`, which the CRC also covers.
u16 compute_field_crc(u8 mark, ByteView contents) {
    boost::crc_ccitt_type crc;
    for (const u8 byte : {sync_byte, sync_byte, sync_byte, mark}) crc.process_byte(byte);
    crc.process_bytes(contents.data(), contents.size());
    return crc.checksum();
}

/// Returns the byte at `offset` if it belongs to the field whose `contents` start at `contents_offset`.
std::optional<u8> read_field_byte(u32 offset, u8 mark, ByteView contents, u32 contents_offset, bool has_crc_error) {
    if (offset < contents_offset) {
        const u32 distance = contents_offset - offset;
        if (distance > address_mark_size + preamble_size) return std::nullopt;
        return distance == 1 ? mark : distance <= address_mark_size ? sync_byte : u8{0};
    }
    const std::size_t index = offset - contents_offset;
    if (index < contents.size()) return contents[index];
    if (index >= contents.size() + field_crc_size) return std::nullopt;
    const u32 crc = compute_field_crc(mark, contents) ^ (has_crc_error ? 0xFFFFU : 0);
    return static_cast<u8>(index == contents.size() ? crc >> 8 : crc);
}

struct WrittenTrack {
    Bytes bytes;
    std::vector<u32> mark_offsets;  ///< of each byte that follows a run of at least three sync bytes
};

WrittenTrack expand_format_codes(ByteView stream) {
    WrittenTrack track;
    u32 sync_count = 0;
    std::size_t field_start = 0;
    for (const u8 code : stream) {
        if (code != write_sync_code && sync_count >= 3)
            track.mark_offsets.push_back(static_cast<u32>(track.bytes.size()));
        sync_count = code == write_sync_code ? sync_count + 1 : 0;
        if (code == write_crc_code) {
            const ByteView field = ByteView(track.bytes).subspan(field_start);
            append_be(track.bytes, field.empty() ? 0 : compute_field_crc(field[0], field.subspan(1)), 2);
        } else {
            track.bytes.push_back(code == write_sync_code         ? sync_byte
                                  : code == write_index_sync_code ? index_sync_byte
                                                                  : code);
        }
        if (code == write_sync_code) field_start = track.bytes.size();
    }
    return track;
}

}  // namespace

u8 read_track_byte(const FloppyTrack& track, u32 offset) {
    for (const FloppySector& sector : track) {
        const std::array id{sector.cylinder, sector.side, sector.number, sector.size_code};
        std::optional<u8> byte =
            read_field_byte(offset, id_mark, id, sector.id_offset + address_mark_size, sector.has_id_crc_error);
        if (!byte && !sector.data.empty()) {
            byte = read_field_byte(offset, sector.is_deleted ? deleted_data_mark : data_mark, sector.data,
                                   sector.data_offset, sector.has_data_crc_error);
        }
        if (byte) return *byte;
    }
    return gap_byte;
}

FloppyTrack format_track(ByteView stream) {
    const auto [bytes, mark_offsets] = expand_format_codes(stream);
    FloppyTrack track;
    for (const u32 offset : mark_offsets) {
        const u8 mark = bytes[offset];
        const ByteView rest = ByteView(bytes).subspan(offset + 1);
        const auto has_crc_error = [&](u32 size) {
            return load_be16(&rest[size]) != compute_field_crc(mark, rest.first(size));
        };
        if (mark == id_mark && rest.size() >= sector_id_size + field_crc_size) {
            track.push_back({.cylinder = rest[0],
                             .side = rest[1],
                             .number = rest[2],
                             .size_code = rest[3],
                             .id_offset = offset + 1 - address_mark_size,
                             .has_id_crc_error = has_crc_error(sector_id_size)});
        } else if (mark >= deleted_data_mark && mark <= data_mark && !track.empty()) {
            FloppySector& sector = track.back();
            const u32 size = sector.get_size();
            if (offset - sector.get_id_end() >= max_data_mark_distance || rest.size() < size + field_crc_size) continue;
            sector.data_offset = offset + 1;
            sector.data.assign(rest.begin(), rest.begin() + size);
            sector.is_deleted = mark == deleted_data_mark;
            sector.has_data_crc_error = has_crc_error(size);
        }
    }
    return track;
}

}  // namespace wick::bench::chips
