// A .trd is the disk's 256-byte sectors, 16 per track. Track 0 holds the catalogue and the disk information sector.

#include "linker/formats/trd.hpp"

#include <algorithm>

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::size_t trd_sector_size = object::trdos_sector_size, trd_track_sector_count = 16,
                      trd_disk_sector_count = 2560;
constexpr std::size_t catalogue_sector_count = 9;  ///< with the disk information sector
constexpr std::size_t max_trdos_file_count = 128, catalogue_entry_size = 16, trdos_name_size = 8;
constexpr std::size_t disk_info_offset = 0x8E1, disk_type_offset = 0x8E3, signature_offset = 0x8E7,
                      label_offset = 0x8F5;
/// TR-DOS shows 8 characters of the label. Other programs use the 3 bytes that follow too.
constexpr std::size_t max_label_size = 11;
constexpr u8 trdos_signature = 0x10, eighty_tracks_two_sides = 0x16;

u8 count_sectors(const TrdosFile& file) {
    const std::size_t sectors = (file.bytes.size() + trd_sector_size - 1) / trd_sector_size;
    if (sectors > 255)
        fail(diag::format_limitation, "'{}' exceeds the TR-DOS file size limit by {} bytes", file.name,
             file.bytes.size() - 255 * trd_sector_size);
    return static_cast<u8>(sectors);
}

void append_catalogue_entry(Bytes& destination, const TrdosFile& file) {
    append_padded(destination, file.name, trdos_name_size, ' ');
    destination.push_back(static_cast<u8>(file.type));
    append_le(destination, file.start, 2);
    append_le(destination, file.length, 2);
}

void append_position(Bytes& destination, std::size_t sector) {
    destination.insert(destination.end(), {static_cast<u8>(sector % trd_track_sector_count),
                                           static_cast<u8>(sector / trd_track_sector_count)});
}

ByteReader open_catalogue(ByteView file) {
    const ByteReader catalogue = ByteReader(file).get_region(0, label_offset + max_label_size, "the catalogue");
    if (file[signature_offset] != trdos_signature)
        fail_at_offset(diag::invalid_signature, signature_offset,
                       "the file is not a TR-DOS disk: its signature does not match");
    return catalogue;
}

}  // namespace

TrdosFile make_trdos_program(std::string name, ByteView program, std::optional<u16> start_line) {
    const auto size = static_cast<u16>(program.size());
    TrdosFile file{std::move(name), 'B', size, size, {program.begin(), program.end()}};
    if (start_line) {
        file.bytes.insert(file.bytes.end(), {0x80, 0xAA});
        append_le(file.bytes, *start_line, 2);
    }
    return file;
}

Bytes write_trd(const TrdosDisk& disk) {
    if (disk.files.size() > max_trdos_file_count) {
        fail(diag::disk_full, "a TR-DOS disk holds at most {} files, but there are {}", max_trdos_file_count,
             disk.files.size());
    }
    Bytes image;
    std::size_t next_sector = trd_track_sector_count;
    for (const TrdosFile& file : disk.files) {
        append_trdos_descriptor(image, file);
        append_position(image, next_sector);
        next_sector += count_sectors(file);
    }
    if (next_sector > trd_disk_sector_count)
        fail(diag::disk_full, "the files exceed the capacity of the TR-DOS disk by {} bytes",
             (next_sector - trd_disk_sector_count) * trd_sector_size);

    image.resize(disk_info_offset);
    append_position(image, next_sector);
    image.insert(image.end(), {eighty_tracks_two_sides, static_cast<u8>(disk.files.size())});
    append_le(image, static_cast<u32>(trd_disk_sector_count - next_sector), 2);
    image.insert(image.end(), {trdos_signature, 0, 0});
    append_padded(image, "", 9, ' ');
    const auto deleted_count = std::ranges::count_if(disk.files, &TrdosFile::is_deleted);
    image.insert(image.end(), {0, static_cast<u8>(deleted_count)});
    append_padded(image, disk.label, std::clamp(disk.label.size(), std::size_t{trdos_name_size}, max_label_size), ' ');

    image.resize(catalogue_sector_count * trd_sector_size);
    append(image, ByteView(disk.previous_image).subspan(std::min(image.size(), disk.previous_image.size())));
    image.resize(trd_disk_sector_count * trd_sector_size);
    next_sector = trd_track_sector_count;
    for (const TrdosFile& file : disk.files) {
        std::ranges::copy(file.bytes, image.data() + next_sector * trd_sector_size);
        next_sector += count_sectors(file);
    }
    return image;
}

void append_trdos_descriptor(Bytes& destination, const TrdosFile& file) {
    append_catalogue_entry(destination, file);
    destination.push_back(count_sectors(file));
}

TrdosFile read_trdos_descriptor(ByteReader& entry) {
    TrdosFile file{std::string(as_text(entry.read_bytes(trdos_name_size, "a name")))};
    file.name.erase(file.name.find_last_not_of(' ') + 1);
    file.type = static_cast<char>(entry.read_u8());
    file.start = entry.read_le16();
    file.length = entry.read_le16();
    return file;
}

object::Floppy read_trd_sectors(ByteView file) {
    open_catalogue(file);
    // The disk types $16 to $19 are 80 and 40 tracks with two sides, and then with one.
    const u8 type = file[disk_type_offset];
    object::Floppy floppy{.sides = type == 0x18 || type == 0x19 ? 1U : 2U,
                          .sectors = trd_track_sector_count,
                          .kind = object::FloppyKind::trdos};
    const std::size_t cylinder_size = floppy.get_capacity() / floppy.tracks;
    if (file.size() > object::max_track_count * cylinder_size) {
        fail_at_offset(diag::invalid_trdos_disk, object::max_track_count * cylinder_size,
                       "the image has more than {} tracks on each side", object::max_track_count);
    }
    floppy.tracks = std::max(floppy.tracks, static_cast<u32>((file.size() + cylinder_size - 1) / cylinder_size));
    append(floppy.bytes, file);
    floppy.bytes.resize(floppy.get_capacity());
    return floppy;
}

TrdosDisk read_trd(ByteView file) {
    const ByteReader image(file);
    ByteReader catalogue = open_catalogue(file);
    TrdosDisk disk{strip_padding(file.subspan(label_offset, max_label_size))};
    while (disk.files.size() < max_trdos_file_count && file[catalogue.get_offset()] != 0) {
        ByteReader entry = catalogue.read_region(catalogue_entry_size, "an entry");
        TrdosFile& trdos_file = disk.files.emplace_back(read_trdos_descriptor(entry));
        const std::size_t size = entry.read_u8() * trd_sector_size;
        if (size == 0) continue;
        const std::size_t sector = entry.read_u8(), track = entry.read_u8();
        const std::string description = fmt::format("the file '{}'", trdos_file.name);
        if (sector >= trd_track_sector_count) {
            fail_at_offset(diag::invalid_trdos_disk, entry.get_offset() - 2,
                           "{} starts at sector {}, but a track has only {} sectors, numbered from 0", description,
                           sector, trd_track_sector_count);
        }
        append(trdos_file.bytes,
               image.get_region((track * trd_track_sector_count + sector) * trd_sector_size, size, description)
                   .read_remaining());
    }
    return disk;
}

Bytes write_hobeta(const TrdosFile& file) {
    Bytes hobeta;
    append_catalogue_entry(hobeta, file);
    append_le(hobeta, static_cast<u32>(count_sectors(file) * trd_sector_size), 2);
    u32 checksum = 0;
    for (u32 i = 0; i < hobeta.size(); ++i) checksum += hobeta[i] * 257U + i;
    append_le(hobeta, checksum, 2);
    const std::size_t size = hobeta.size() + count_sectors(file) * trd_sector_size;
    append(hobeta, file.bytes);
    hobeta.resize(size);
    return hobeta;
}

}  // namespace wick::linker::formats
