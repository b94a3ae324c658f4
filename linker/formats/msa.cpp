// Magic Shadow Archiver: five header words, then each track of each side, length-prefixed and run-length encoded.

#include "linker/formats/msa.hpp"

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view msa_signature = "\x0E\x0F";
constexpr u8 msa_run_marker = 0xE5;

Bytes compress_track(ByteView track) {
    Bytes compressed;
    for (std::size_t offset = 0; offset < track.size();) {
        const u8 value = track[offset];
        u32 run_length = 1;
        while (offset + run_length < track.size() && track[offset + run_length] == value) ++run_length;
        if (run_length >= 4 || value == msa_run_marker) {
            compressed.insert(compressed.end(),
                              {msa_run_marker, value, static_cast<u8>(run_length >> 8), static_cast<u8>(run_length)});
        } else {
            for (u32 i = 0; i < run_length; ++i) compressed.push_back(value);
        }
        offset += run_length;
    }
    return compressed;
}

void decompress_track(ByteReader track, std::size_t size, Bytes& destination) {
    const std::size_t start = track.get_offset();
    const std::size_t end = destination.size() + size;
    while (track.get_remaining_size() != 0) {
        u8 value = track.read_u8();
        std::size_t run_length = 1;
        if (value == msa_run_marker) {
            value = track.read_u8("a run");
            run_length = track.read_be16("a run");
        }
        if (run_length > end - destination.size())
            fail_at_offset(diag::invalid_floppy_image, start,
                           "the track decompresses to more than the track size of {} bytes", size);
        destination.insert(destination.end(), run_length, value);
    }
    if (destination.size() != end)
        fail_at_offset(diag::invalid_floppy_image, start, "the track decompresses to {} bytes less than the track size",
                       end - destination.size());
}

}  // namespace

Bytes write_msa(const object::Floppy& floppy) {
    Bytes file = to_bytes(msa_signature);
    for (const u32 word : {floppy.sectors, floppy.sides - 1, 0U, floppy.tracks - 1}) append_be(file, word, 2);
    const std::size_t track_size = floppy.sectors * object::sector_size;
    for (std::size_t offset = 0; offset < floppy.bytes.size(); offset += track_size) {
        const ByteView track = ByteView(floppy.bytes).subspan(offset, track_size);
        const Bytes compressed = compress_track(track);
        const ByteView stored_track = compressed.size() < track_size ? compressed : track;
        append_be(file, static_cast<u32>(stored_track.size()), 2);
        append(file, stored_track);
    }
    return file;
}

object::Floppy read_msa(ByteView file) {
    ByteReader reader(file);
    reader.expect_signature(msa_signature, "an MSA image");
    ByteReader header = reader.read_region(8, "the header");
    object::Floppy floppy;
    floppy.sectors = header.read_be16();
    floppy.sides = header.read_be16() + 1U;
    const u32 first_track = header.read_be16();
    floppy.tracks = header.read_be16() + 1U;
    if (floppy.sectors == 0 || floppy.sectors > object::max_sectors_per_track)
        fail_at_offset(diag::invalid_floppy_image, 2, "the sector count {} is out of range (1 to {})", floppy.sectors,
                       object::max_sectors_per_track);
    if (floppy.sides > 2)
        fail_at_offset(diag::invalid_floppy_image, 4, "the side count {} is out of range (1 or 2)", floppy.sides);
    if (floppy.tracks > object::max_track_count)
        fail_at_offset(diag::invalid_floppy_image, 8, "the track count {} is out of range (1 to {})", floppy.tracks,
                       object::max_track_count);
    if (first_track >= floppy.tracks)
        fail_at_offset(diag::invalid_floppy_image, 6, "the first track, {}, is after the last track, {}", first_track,
                       floppy.tracks - 1);

    const std::size_t track_size = floppy.sectors * object::sector_size;
    floppy.bytes.resize(first_track * floppy.sides * track_size);
    for (u32 track = first_track * floppy.sides; track < floppy.tracks * floppy.sides; ++track) {
        const std::string description = fmt::format("track {} of side {}", track / floppy.sides, track % floppy.sides);
        const u16 size = reader.read_be16(description);
        if (size == track_size) {
            append(floppy.bytes, reader.read_bytes(size, description));
        } else {
            decompress_track(reader.read_region(size, description), track_size, floppy.bytes);
        }
    }
    return floppy;
}

}  // namespace wick::linker::formats
