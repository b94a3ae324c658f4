#include "linker/formats/st.hpp"

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/fat.hpp"
#include "linker/object/extent.hpp"

namespace wick::linker::formats {
namespace {

bool has_complete_files(const object::Floppy& floppy) try {
    read_floppy_files(floppy);
    return true;
} catch (const Error&) {
    return false;
}

/// Reads an image that is shorter than `declared_size`, as those of many build scripts are.
object::Floppy read_short_image(ByteView file, TrackGeometry geometry, u32 declared_size) {
    const u32 cylinder_size = geometry.sides * geometry.sectors * object::sector_size;
    object::Floppy floppy{geometry.sides, (declared_size + cylinder_size - 1) / cylinder_size, geometry.sectors,
                          Bytes(file.begin(), file.end())};
    if (floppy.tracks <= object::max_track_count) {
        // Boot code may use any sector, so the missing ones stay missing, and reading one fails.
        if (is_bootable(floppy)) {
            floppy.bytes.resize(object::align_up(file.size(), object::sector_size));
            return floppy;
        }
        if (has_complete_files(floppy)) {
            floppy.bytes.resize(floppy.get_capacity());
            return floppy;
        }
    }
    fail_at_offset(diag::truncated_file, file.size(),
                   "the image is truncated: its boot sector declares {} bytes, and the missing sectors are in use",
                   declared_size);
}

}  // namespace

object::Floppy read_st(ByteView file) {
    const ByteView boot = ByteReader(file).read_bytes(object::sector_size, "the boot sector");
    object::Floppy floppy{.bytes = {file.begin(), file.end()}};
    const auto try_geometry = [&](u32 sides, u32 sectors, u32 min_track_count) {
        const u32 cylinder_size = sides * sectors * object::sector_size;
        floppy.sides = sides;
        floppy.sectors = sectors;
        floppy.tracks = static_cast<u32>(file.size() / cylinder_size);
        return file.size() % cylinder_size == 0 && floppy.tracks >= min_track_count &&
               floppy.tracks <= object::max_track_count;
    };

    const u32 size = read_boot_disk_size(boot);
    const std::optional<TrackGeometry> geometry = read_boot_geometry(boot);
    if (geometry && file.size() >= size && try_geometry(geometry->sides, geometry->sectors, 1)) return floppy;
    // A disk with its own boot loader may have arbitrary bytes in place of the BIOS parameter block.
    if (!geometry || file.size() >= size || is_bootable(floppy)) {
        for (const u32 guessed_sides : {2U, 1U}) {
            for (const u32 guessed_sectors : {9U, 10U, 11U, 18U}) {
                if (try_geometry(guessed_sides, guessed_sectors, 78)) return floppy;
            }
        }
    }
    if (geometry && file.size() < size) return read_short_image(file, *geometry, size);
    fail_at_offset(diag::invalid_floppy_image, file.size(),
                   "the image size matches neither its boot sector nor a standard floppy geometry");
}

}  // namespace wick::linker::formats
