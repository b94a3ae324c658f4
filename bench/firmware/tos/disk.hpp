#pragma once

#include "bench/chips/floppy_disk.hpp"
#include "bench/firmware/tos/files.hpp"

namespace wick::bench::firmware::tos {

/// The floppy in drive A, for the BIOS and XBIOS sector calls. It keeps an image of the disk in the controller's
/// drive, and writes to both.
class Disk {
public:
    /// Reloads the image if the disk in `slot` has been replaced, or written through the controller.
    void follow_drive(const chips::DiskSlot& slot) {
        if (slot.disk != source_) load_image(slot);
    }
    /// Returns whether the disk has changed since the last `write_parameter_block`.
    bool has_changed() const { return has_changed_; }
    bool is_present() const { return floppy_ != nullptr; }
    /// Reloads the volume of `files` if sectors were written since the last mount. A disk with no valid file system has
    /// no files.
    void mount_file_system(FileSystem& files);

    /// Returns the index in the image of logical sector `number`, using the geometry in the boot sector.
    std::optional<u32> find_logical_sector(u32 number) const {
        return linker::formats::to_image_sector(*floppy_, number);
    }
    /// Returns the index in the image of a physical sector, or nullopt unless `count` sectors from it are on one track.
    std::optional<u32> find_physical_sector(u32 track, u32 side, u32 sector, u32 count) const;
    u32 get_sectors_per_track() const { return floppy_->sectors; }
    /// Reads `count` sectors to the address `buffer`. Like `write_sectors`, adds the drive's time to `guest`, and
    /// returns 0 or an error code.
    i32 read_sectors(Guest& guest, u32 sector, u32 count, u32 buffer);
    i32 write_sectors(Guest& guest, u32 sector, ByteView bytes);

    /// Writes a BIOS parameter block at `address`. Returns false if the boot sector describes no file system.
    bool write_parameter_block(Guest& guest, u32 address);

private:
    struct SectorLocation {
        u32 cylinder, side, number;
    };

    void load_image(const chips::DiskSlot& slot);
    SectorLocation locate_sector(u32 index) const;
    /// Adds the time until the sector at `index` has passed the head to `guest`. Returns false if the disk lacks it.
    bool wait_for_sector(Guest& guest, u32 index);

    std::shared_ptr<const chips::FloppyDisk> source_;  ///< the disk of which `floppy_` is the image
    std::shared_ptr<linker::object::Floppy> floppy_;   ///< shared with checkpoints until it is written
    u32 cylinder_ = 0;
    bool needs_mount_ = false;
    bool has_changed_ = false;
};

}  // namespace wick::bench::firmware::tos
