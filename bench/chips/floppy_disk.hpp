// A floppy disk as a controller sees it, and the part of a drive that holds it.
#pragma once

#include <memory>
#include <vector>

#include "bench/chips/floppy_track.hpp"
#include "linker/object/media.hpp"

namespace wick::bench::chips {

/// The tracks of a disk. Copies share their tracks, so a copy that replaces one track is cheap.
class FloppyDisk {
public:
    /// Lays out the sectors of `image` as TOS or TR-DOS formats them.
    explicit FloppyDisk(const linker::object::Floppy& image);

    /// Returns an empty track if the disk is not formatted at `cylinder` and `side`.
    const FloppyTrack& get_track(u32 cylinder, u32 side) const;
    void set_track(u32 cylinder, u32 side, FloppyTrack track);
    /// Returns the sector with the ID `number` on a track, or null.
    const FloppySector* find_sector(u32 cylinder, u32 side, u32 number) const;
    /// Returns the data rate as a multiple of double density's.
    u32 get_density() const { return density_; }

    /// Returns the sectors in the geometry of the first track. A sector that the disk lacks is filled with zeros.
    linker::object::Floppy to_image() const;
    /// Returns whether `to_image` loses no sector, sector ID, deleted mark or CRC error.
    bool is_standard() const;

private:
    linker::object::Floppy get_geometry() const;

    std::vector<std::shared_ptr<const FloppyTrack>> tracks_;  ///< two for each cylinder; null if unformatted
    linker::object::FloppyKind kind_;
    u32 density_ = 1;
};

/// The disk in a drive, which is kept apart from the controller so that the controller is trivially copyable.
struct DiskSlot {
    std::shared_ptr<const FloppyDisk> disk;  ///< null if the drive is empty; shared with checkpoints
    Bytes write_buffer;                      ///< the bytes of the sector or track that is being written

    /// Replaces `disk` with a copy that has `track` at `cylinder` and `side`.
    void write_track(u32 cylinder, u32 side, FloppyTrack track);
    /// Implements MediaInterface::get_disk_image.
    linker::object::Floppy get_image() const;
};

}  // namespace wick::bench::chips
