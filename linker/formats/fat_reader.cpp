// Reads a FAT12 file system as TOS does, and rejects cluster chains that loop, overlap or leave the disk.

#include <algorithm>

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/fat_layout.hpp"
#include "support/message_format.hpp"

namespace wick::linker::formats {
namespace {

/// Returns the geometry that TOS uses, which is the boot sector's: a single-sided disk is often imaged with both sides.
/// If the boot sector and the image have the same total size, the sectors are read sequentially, as in Hatari.
TrackGeometry get_tos_geometry(const object::Floppy& floppy) {
    const std::optional<TrackGeometry> boot_geometry = read_boot_geometry(floppy.bytes);
    return boot_geometry && read_boot_disk_size(floppy.bytes) != floppy.bytes.size()
               ? *boot_geometry
               : TrackGeometry{floppy.sides, floppy.sectors};
}

/// Returns the sectors that TOS can address, in logical order.
Bytes read_logical_sectors(const object::Floppy& floppy) {
    Bytes bytes;
    for (u32 logical = 0; const std::optional<u32> sector = to_image_sector(floppy, logical); ++logical) {
        append(bytes, ByteView(floppy.bytes).subspan(*sector * object::sector_size, object::sector_size));
    }
    return bytes;
}

class FatReader {
public:
    explicit FatReader(const object::Floppy& floppy) : bytes_(read_logical_sectors(floppy)), image_(bytes_) {
        const ByteView boot = ByteReader(bytes_).read_bytes(object::sector_size, "the boot sector");
        if (const TrackGeometry geometry = get_tos_geometry(floppy);
            geometry.sides > floppy.sides || geometry.sectors > floppy.sectors) {
            fail_at_offset(diag::invalid_file_system, geometry_offset,
                           "the boot sector describes {} with {} sectors per track, but the image has {} with {}",
                           format_count(geometry.sides, "side"), geometry.sectors, floppy.sides, floppy.sectors);
        }
        for (const auto& [member, offset, size] : parameter_fields) {
            parameters_.*member = size == 1 ? boot[offset] : load_le16(&boot[offset]);
        }
        // TOS assumes one boot sector and two FATs, so formatting programs leave arbitrary values in those fields.
        parameters_.reserved_sectors = std::max(parameters_.reserved_sectors, 1U);
        if (parameters_.fat_count != 1) parameters_.fat_count = 2;
        const auto check_parameter = [](bool is_valid, std::size_t offset, std::string_view cause) {
            if (!is_valid)
                fail_at_offset(diag::invalid_file_system, offset, "the disk has no valid file system: {}", cause);
        };
        check_parameter(parameters_.sector_bytes != 0 && parameters_.sector_bytes % object::sector_size == 0, 11,
                        "the sector size is not a positive multiple of 512");
        check_parameter(parameters_.cluster_sectors != 0, 13, "the cluster size is 0");
        check_parameter(parameters_.root_entries != 0, 17, "the root directory has 0 entries");
        check_parameter(parameters_.fat_sectors != 0, 22, "the FAT size is 0");
        check_parameter(parameters_.get_cluster_offset(first_cluster) <=
                            std::min(bytes_.size(), std::size_t{parameters_.sectors} * parameters_.sector_bytes),
                        sector_count_offset, "the FATs and the root directory are larger than the disk");
        const auto fat_entry_count = static_cast<u32>((parameters_.get_fat_size() - 1) * 2 / 3);
        used_clusters_.resize(
            std::min({first_cluster + parameters_.get_cluster_count(), fat_entry_count, min_end_of_chain - 1}));
    }

    std::vector<DiskFile> read_all_files(bool skips_damaged_files) && {
        skips_damaged_files_ = skips_damaged_files;
        read_directory({image_.get_region(parameters_.get_root_offset(),
                                          parameters_.root_entries * directory_entry_size, "the root directory")},
                       "", 0);
        return std::move(files_);
    }

    u32 count_free_bytes() const {
        std::size_t size = 0;
        for (u32 cluster = first_cluster; cluster < used_clusters_.size(); ++cluster) {
            if (get_next_cluster(cluster) == 0) size += parameters_.get_cluster_size();
        }
        return static_cast<u32>(size);
    }

private:
    /// Returns the offset of the entry for `cluster` in the last FAT. GEMDOS reads the last copy; DOS reads the first.
    std::size_t get_fat_entry_offset(u32 cluster) const {
        return parameters_.get_fat_offset(parameters_.fat_count - 1) + cluster * 3 / 2;
    }
    u32 get_next_cluster(u32 cluster) const {
        return load_le16(&bytes_[get_fat_entry_offset(cluster)]) >> (cluster % 2 * 4) & 0xFFF;
    }

    /// Returns the clusters that hold the `size` bytes of a file, or all clusters of a directory if there is no `size`.
    /// `entry_offset` is the offset of the first cluster number.
    std::vector<ByteReader> read_cluster_chain(std::size_t entry_offset, std::optional<u32> size,
                                               const std::string& path) {
        std::vector<ByteReader> clusters;
        u32 cluster = load_le16(&bytes_[entry_offset]);
        for (std::size_t remaining_size = size.value_or(~0U); remaining_size != 0;) {
            if (cluster >= min_end_of_chain && cluster <= end_of_chain) {
                if (!size) break;
                fail_at_offset(diag::invalid_file_system, entry_offset,
                               "the cluster chain of '{}' ends {} bytes before the end of the file", path,
                               remaining_size);
            }
            if (cluster < first_cluster || cluster >= used_clusters_.size()) {
                fail_at_offset(diag::invalid_file_system, entry_offset,
                               "the cluster chain of '{}' contains cluster {}, which the disk does not have", path,
                               cluster);
            }
            if (used_clusters_[cluster])
                fail_at_offset(diag::invalid_file_system, entry_offset,
                               "the cluster chain of '{}' contains cluster {}, which is already in use", path, cluster);
            used_clusters_[cluster] = true;
            clusters.push_back(image_.get_region(parameters_.get_cluster_offset(cluster),
                                                 std::min(remaining_size, parameters_.get_cluster_size()),
                                                 "a cluster"));
            remaining_size -= clusters.back().get_remaining_size();
            entry_offset = get_fat_entry_offset(cluster);
            cluster = get_next_cluster(cluster);
        }
        return clusters;
    }

    static std::string parse_entry_name(ByteView entry) {
        std::string name = strip_padding(entry.first(8));
        if (entry[0] == escaped_entry_marker) name[0] = static_cast<char>(deleted_entry_marker);
        if (const std::string extension = strip_padding(entry.subspan(8, 3)); !extension.empty())
            name += '.' + extension;
        // Path separators would allow directory traversal, and control characters would affect the terminal.
        for (char& c : name) {
            if (c == '/' || c == '\\' || static_cast<u8>(c) < ' ' || c == 0x7F) c = '_';
        }
        return name.empty() ? "_" : name;
    }

    void read_directory(std::vector<ByteReader> clusters, const std::string& prefix, int depth) {
        for (ByteReader& cluster : clusters) {
            while (cluster.get_remaining_size() != 0) {
                const std::size_t offset = cluster.get_offset();
                const ByteView entry = cluster.read_bytes(directory_entry_size, "a directory entry");
                if (entry[0] == 0) return;
                const std::string name = parse_entry_name(entry);
                if (entry[0] == deleted_entry_marker || name == "." || name == "..") continue;
                if ((entry[11] & DiskFile::label_attribute) != 0) {
                    // A part of a long file name has the label attribute, and the three below it.
                    if (depth == 0 && (entry[11] & 0x1F) == DiskFile::label_attribute)
                        files_.push_back({name, {}, entry[11], load_le16(&entry[22]), load_le16(&entry[24])});
                    continue;
                }
                if (depth == max_directory_depth)
                    fail_at_offset(diag::invalid_file_system, offset, "directories are nested more than {} levels deep",
                                   max_directory_depth);

                const std::string path = prefix + name;
                DiskFile file{path, {}, entry[11], load_le16(&entry[22]), load_le16(&entry[24])};
                std::vector<ByteReader> parts;
                try {
                    parts = read_cluster_chain(
                        offset + 26, file.is_directory() ? std::nullopt : std::optional(load_le32(&entry[28])), path);
                } catch (const Error&) {
                    if (!skips_damaged_files_ || is_auto_program(file)) throw;
                    continue;
                }
                if (file.is_directory()) {
                    files_.push_back(std::move(file));
                    read_directory(std::move(parts), path + '/', depth + 1);
                    continue;
                }
                for (ByteReader& part : parts) append(file.bytes, part.read_remaining());
                files_.push_back(std::move(file));
            }
        }
    }

    Bytes bytes_;
    ByteReader image_;
    BiosParameterBlock parameters_;
    std::vector<bool> used_clusters_;
    std::vector<DiskFile> files_;
    bool skips_damaged_files_ = false;
};

std::vector<DiskFile> remove_volume_label(std::vector<DiskFile> files) {
    std::erase_if(files, [](const DiskFile& file) { return (file.attributes & DiskFile::label_attribute) != 0; });
    return files;
}

}  // namespace

std::optional<TrackGeometry> read_boot_geometry(ByteView boot) {
    const TrackGeometry geometry{load_le16(&boot[geometry_offset + 2]), load_le16(&boot[geometry_offset])};
    const bool is_valid = (geometry.sides == 1 || geometry.sides == 2) && geometry.sectors != 0 &&
                          geometry.sectors <= object::max_sectors_per_track;
    return is_valid ? std::optional(geometry) : std::nullopt;
}

u32 read_boot_disk_size(ByteView boot) { return load_le16(&boot[sector_count_offset]) * object::sector_size; }

std::optional<u32> to_image_sector(const object::Floppy& floppy, u32 logical) {
    if (floppy.bytes.size() < object::sector_size) return std::nullopt;
    const TrackGeometry geometry = get_tos_geometry(floppy);
    const u32 sector = logical % geometry.sectors, side = logical / geometry.sectors % geometry.sides;
    const u64 track = logical / geometry.sectors / geometry.sides,
              found = (track * floppy.sides + side) * floppy.sectors + sector;
    if (sector >= floppy.sectors || side >= floppy.sides || found >= floppy.bytes.size() / object::sector_size)
        return std::nullopt;
    return static_cast<u32>(found);
}

std::vector<DiskFile> read_intact_entries(const object::Floppy& floppy) {
    return FatReader(floppy).read_all_files(true);
}

std::vector<DiskFile> read_intact_files(const object::Floppy& floppy) {
    return remove_volume_label(read_intact_entries(floppy));
}

std::vector<DiskFile> read_floppy_files(const object::Floppy& floppy) {
    return remove_volume_label(FatReader(floppy).read_all_files(false));
}

u32 count_free_bytes(const object::Floppy& floppy) { return FatReader(floppy).count_free_bytes(); }

bool is_auto_program(const DiskFile& file) {
    const std::string path = to_upper(file.path);
    return !file.is_directory() && path.starts_with("AUTO/") && path.ends_with(".PRG") && path.rfind('/') == 4;
}

bool is_bootable(const object::Floppy& floppy) {
    return floppy.bytes.size() >= object::sector_size && sum_sector_words(floppy.bytes) == bootable_sum;
}

}  // namespace wick::linker::formats
