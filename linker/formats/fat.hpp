#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// A file or directory in a floppy's FAT12 file system.
struct DiskFile {
    static constexpr u8 label_attribute = 0x08;
    static constexpr u8 directory_attribute = 0x10;

    std::string path;  ///< relative to the root, such as "AUTO/DEMO.PRG"
    Bytes bytes;
    u8 attributes = 0;
    u16 time = 0;
    u16 date = 0x0021;  ///< 1 January 1980

    bool is_directory() const { return (attributes & directory_attribute) != 0; }
};

struct TrackGeometry {
    u32 sides;
    u32 sectors;
};

/// Returns the geometry in the boot sector `boot`, or nullopt if no floppy can have it.
std::optional<TrackGeometry> read_boot_geometry(ByteView boot);
/// Returns the disk size, in bytes, that the boot sector `boot` declares.
u32 read_boot_disk_size(ByteView boot);
/// Converts the TOS sector number `logical` to a sector index in the image, or nullopt if the image lacks that sector.
std::optional<u32> to_image_sector(const object::Floppy& floppy, u32 logical);

/// Returns every file and directory in directory order, each directory before its children. Throws Error if the file
/// system is corrupt or absent; a bootable disk need not have one.
std::vector<DiskFile> read_floppy_files(const object::Floppy& floppy);
/// Returns the same files, but omits one whose cluster chain is damaged, unless TOS would start it at boot.
std::vector<DiskFile> read_intact_files(const object::Floppy& floppy);
/// Returns the intact files and the volume label.
std::vector<DiskFile> read_intact_entries(const object::Floppy& floppy);
/// Returns whether TOS would start `file` at boot.
bool is_auto_program(const DiskFile& file);
/// Returns whether TOS would execute the boot sector of `floppy`.
bool is_bootable(const object::Floppy& floppy);
u32 count_free_bytes(const object::Floppy& floppy);

struct FloppyOptions {
    u32 sides = 2;
    u32 tracks = 80;
    u32 sectors = 9;
    Bytes boot;  ///< position-independent code for the boot sector, or a whole sector that starts with a branch
};

/// Formats a floppy and stores `files` in order, with any missing parent directories. Their paths are UTF-8, and are
/// converted to upper case and to the ST's character set. Throws
/// Error if a name is not a valid 8.3 name, two names collide, or the disk is full.
object::Floppy make_floppy(std::span<const DiskFile> files, const FloppyOptions& options = {});

}  // namespace wick::linker::formats
