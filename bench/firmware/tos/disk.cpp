#include "bench/firmware/tos/disk.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "support/diagnostics.hpp"

namespace wick::bench::firmware::tos {

void Disk::load_image(const chips::DiskSlot& slot) {
    has_changed_ = source_ != nullptr;
    source_ = slot.disk;
    floppy_ = std::make_shared<linker::object::Floppy>(source_->to_image());
    needs_mount_ = true;
}

void Disk::mount_file_system(FileSystem& files) {
    if (!std::exchange(needs_mount_, false)) return;
    files.unmount_volume();
    try {
        files.volume.mount_files(linker::formats::read_intact_entries(*floppy_),
                                 linker::formats::count_free_bytes(*floppy_));
    } catch (const Error&) {
        files.volume.mount_files({}, 0);
    }
}

std::optional<u32> Disk::find_physical_sector(u32 track, u32 side, u32 sector, u32 count) const {
    const linker::object::Floppy& floppy = *floppy_;
    if (track >= floppy.tracks || side >= floppy.sides || sector == 0 || sector - 1 + count > floppy.sectors)
        return std::nullopt;
    return (track * floppy.sides + side) * floppy.sectors + sector - 1;
}

Disk::SectorLocation Disk::locate_sector(u32 index) const {
    const u32 track = index / floppy_->sectors;
    return {track / floppy_->sides, track % floppy_->sides, index % floppy_->sectors + 1};
}

bool Disk::wait_for_sector(Guest& guest, u32 index) {
    constexpr Cycles revolution = st::chipset::cpu_frequency / 5, step_time = 3 * 8000, command_time = 3000;
    const auto [cylinder, side, number] = locate_sector(index);
    const chips::FloppySector* const sector = source_->find_sector(cylinder, side, number);
    if (sector == nullptr) return false;
    Cycles& time = guest.disk_ready_time;
    if (time == 0) time = guest.get_board().get_time() + command_time;
    time += step_time * std::abs(Cycles{cylinder} - std::exchange(cylinder_, cylinder));
    const Cycles byte_time = 256 / source_->get_density();
    time += (sector->id_offset * byte_time - time % revolution + revolution) % revolution +
            (sector->data_offset + sector->get_size() - sector->id_offset) * byte_time;
    return true;
}

i32 Disk::read_sectors(Guest& guest, u32 sector, u32 count, u32 buffer) {
    constexpr u32 size = linker::object::sector_size;
    for (u32 i = 0; i < count; ++i) {
        if (!wait_for_sector(guest, sector + i)) return error::esecnf;
        guest.write_block(buffer + i * size, ByteView(floppy_->bytes).subspan(std::size_t{sector + i} * size, size));
    }
    return 0;
}

i32 Disk::write_sectors(Guest& guest, u32 sector, ByteView bytes) {
    constexpr u32 size = linker::object::sector_size;
    chips::DiskSlot& slot = guest.get_board().disk_slot;
    if (floppy_.use_count() > 1) floppy_ = std::make_shared<linker::object::Floppy>(*floppy_);
    for (u32 index = sector; !bytes.empty(); ++index, bytes = bytes.subspan(size)) {
        if (!wait_for_sector(guest, index)) return error::esecnf;
        std::ranges::copy(bytes.first(size), &floppy_->bytes[std::size_t{index} * size]);
        const auto [cylinder, side, number] = locate_sector(index);
        chips::FloppyTrack track = source_->get_track(cylinder, side);
        std::ranges::find(track, number, &chips::FloppySector::number)->data.assign_range(bytes.first(size));
        slot.write_track(cylinder, side, std::move(track));
        source_ = slot.disk;
        needs_mount_ = true;
    }
    return 0;
}

bool Disk::write_parameter_block(Guest& guest, u32 address) {
    has_changed_ = false;
    if (floppy_->bytes.size() < linker::object::sector_size) return false;
    const u8* boot = floppy_->bytes.data();
    const u32 size = load_le16(boot + 11);
    const u32 sectors_per_cluster = boot[13];
    if (size == 0 || sectors_per_cluster == 0) return false;
    const u32 root_length = load_le16(boot + 17) * 32 / size;
    const u32 table_length = load_le16(boot + 22);
    const u32 second_table = std::max<u32>(load_le16(boot + 14), 1) + table_length;
    const u32 first_data = second_table + table_length + root_length;
    const u32 cluster_count = (load_le16(boot + 19) - first_data) / sectors_per_cluster;
    for (const u32 field : {size, sectors_per_cluster, size * sectors_per_cluster, root_length, table_length,
                            second_table, first_data, cluster_count, 0U}) {
        guest.write_word(address, field);
        address += 2;
    }
    return true;
}

}  // namespace wick::bench::firmware::tos
