#include "bench/chips/floppy_disk.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "bench/chips/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::chips {
namespace {

using linker::object::Floppy;
using linker::object::FloppyKind;

/// The bytes that pass the head in one revolution at double density.
constexpr u32 nominal_track_size = 6250;

struct TrackLayout {
    u32 first_id_offset;
    u32 sector_pitch;  ///< the distance between two ID fields
    bool is_interleaved;
    u32 density = 1;
};

TrackLayout choose_track_layout(const Floppy& image) {
    if (image.kind == FloppyKind::trdos) return {22, 378, true};
    constexpr u32 max_double_density_sectors = 11;
    TrackLayout layout{72, 614, false};
    layout.density = std::bit_ceil((image.sectors + max_double_density_sectors - 1) / max_double_density_sectors);
    const u32 track_size = nominal_track_size * layout.density;
    if (layout.first_id_offset + image.sectors * layout.sector_pitch <= track_size) return layout;
    // The gaps of an 11-sector track leave no time to start a command, so formatting programs interleave its sectors.
    return {13, (track_size - 13) / image.sectors, true, layout.density};
}

FloppyTrack make_standard_track(const Floppy& image, const TrackLayout& layout, u32 cylinder, u32 side) {
    const u32 size = image.get_sector_size();
    FloppyTrack track;
    for (u32 slot = 0; slot < image.sectors; ++slot) {
        const u32 index = layout.is_interleaved ? slot / 2 + slot % 2 * ((image.sectors + 1) / 2) : slot;
        const std::size_t start = ((std::size_t{cylinder} * image.sides + side) * image.sectors + index) * size;
        if (start + size > image.bytes.size()) continue;
        // TR-DOS records side 0 in the IDs of both sides.
        FloppySector sector{.cylinder = static_cast<u8>(cylinder),
                            .side = static_cast<u8>(image.kind == FloppyKind::trdos ? 0 : side),
                            .number = static_cast<u8>(index + 1),
                            .size_code = static_cast<u8>(std::countr_zero(size / 128)),
                            .id_offset = layout.first_id_offset + slot * layout.sector_pitch};
        sector.data_offset = sector.get_id_end() + id_to_data_distance;
        append(sector.data, ByteView(image.bytes).subspan(start, size));
        track.push_back(std::move(sector));
    }
    return track;
}

}  // namespace

FloppyDisk::FloppyDisk(const Floppy& image) : kind_(image.kind) {
    const TrackLayout layout = choose_track_layout(image);
    density_ = layout.density;
    for (u32 cylinder = 0; cylinder < image.tracks; ++cylinder) {
        for (u32 side = 0; side < image.sides; ++side)
            set_track(cylinder, side, make_standard_track(image, layout, cylinder, side));
    }
}

const FloppyTrack& FloppyDisk::get_track(u32 cylinder, u32 side) const {
    static const FloppyTrack unformatted_track;
    const std::size_t index = 2 * std::size_t{cylinder} + side;
    return index < tracks_.size() && tracks_[index] ? *tracks_[index] : unformatted_track;
}

void FloppyDisk::set_track(u32 cylinder, u32 side, FloppyTrack track) {
    const std::size_t index = 2 * std::size_t{cylinder} + side;
    tracks_.resize(std::max(tracks_.size(), index + 1));
    tracks_[index] = track.empty() ? nullptr : std::make_shared<const FloppyTrack>(std::move(track));
}

const FloppySector* FloppyDisk::find_sector(u32 cylinder, u32 side, u32 number) const {
    const FloppyTrack& track = get_track(cylinder, side);
    const auto sector = std::ranges::find(track, number, &FloppySector::number);
    return sector == track.end() ? nullptr : &*sector;
}

Floppy FloppyDisk::get_geometry() const {
    Floppy image{
        .sides = 1, .tracks = 1, .sectors = std::max(1U, static_cast<u32>(get_track(0, 0).size())), .kind = kind_};
    for (u32 index = 0; index < tracks_.size(); ++index) {
        if (!tracks_[index]) continue;
        image.tracks = index / 2 + 1;
        image.sides = std::max(image.sides, index % 2 + 1);
    }
    return image;
}

Floppy FloppyDisk::to_image() const {
    Floppy image = get_geometry();
    for (u32 track = 0; track < image.tracks * image.sides; ++track) {
        for (u32 number = 1; number <= image.sectors; ++number) {
            const std::size_t end = image.bytes.size() + image.get_sector_size();
            if (const FloppySector* sector = find_sector(track / image.sides, track % image.sides, number))
                append(image.bytes, sector->data);
            image.bytes.resize(end);
        }
    }
    return image;
}

bool FloppyDisk::is_standard() const {
    const Floppy image = get_geometry();
    for (u32 index = 0; index < tracks_.size(); ++index) {
        const auto is_standard_sector = [&](const FloppySector& sector) {
            return sector.cylinder == index / 2 && sector.number - 1U < image.sectors &&
                   find_sector(index / 2, index % 2, sector.number) == &sector &&
                   sector.data.size() == image.get_sector_size() && !sector.is_deleted && !sector.has_id_crc_error &&
                   !sector.has_data_crc_error;
        };
        if (!std::ranges::all_of(get_track(index / 2, index % 2), is_standard_sector)) return false;
    }
    return true;
}

void DiskSlot::write_track(u32 cylinder, u32 side, FloppyTrack track) {
    auto copy = std::make_shared<FloppyDisk>(*disk);
    copy->set_track(cylinder, side, std::move(track));
    disk = std::move(copy);
}

Floppy DiskSlot::get_image() const {
    if (!disk) fail(diag::disk_cannot_be_saved, "there is no disk in the drive; insert one with --disk");
    if (!disk->is_standard()) {
        fail(diag::disk_cannot_be_saved,
             "the program has written non-standard or damaged sectors, which a disk image cannot hold");
    }
    return disk->to_image();
}

}  // namespace wick::bench::chips
