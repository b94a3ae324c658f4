#pragma once

// The FAT12 layout as TOS reads it (The Atari Compendium, "GEMDOS" and "BIOS: the boot sector").
#include <array>

#include "linker/object/extent.hpp"
#include "linker/object/media.hpp"

namespace wick::linker::formats {

constexpr u32 directory_entry_size = 32;
constexpr u32 first_cluster = 2, end_of_chain = 0xFFF, min_end_of_chain = 0xFF8;
constexpr u8 deleted_entry_marker = 0xE5;
/// Replaces `deleted_entry_marker` as the first character of a name.
constexpr u8 escaped_entry_marker = 0x05;
constexpr int max_directory_depth = 64;
constexpr u16 bootable_sum = 0x1234;
constexpr u32 serial_offset = 8, sector_count_offset = 19, geometry_offset = 24, boot_code_offset = 0x1E,
              checksum_offset = object::sector_size - 2;

/// The BIOS parameter block, and the byte offsets that follow from it. The defaults match a disk formatted by TOS.
struct BiosParameterBlock {
    u32 sector_bytes = object::sector_size;
    u32 cluster_sectors = 2;
    u32 reserved_sectors = 1;
    u32 fat_count = 2;
    u32 root_entries = 112;
    u32 sectors = 0;
    u32 media = 0;
    u32 fat_sectors = 5;

    std::size_t get_cluster_size() const { return cluster_sectors * sector_bytes; }
    std::size_t get_fat_size() const { return std::size_t{fat_sectors} * sector_bytes; }
    std::size_t get_fat_offset(u32 copy) const {
        return std::size_t{reserved_sectors} * sector_bytes + copy * get_fat_size();
    }
    std::size_t get_root_offset() const { return get_fat_offset(fat_count); }
    std::size_t get_cluster_offset(u32 number) const {
        return get_root_offset() + object::align_up(root_entries * directory_entry_size, sector_bytes) +
               (number - first_cluster) * get_cluster_size();
    }
    u32 get_cluster_count() const {
        return static_cast<u32>((std::size_t{sectors} * sector_bytes - get_cluster_offset(first_cluster)) /
                                get_cluster_size());
    }
};

struct ParameterField {
    u32 BiosParameterBlock::* member;
    u32 offset, size;
};
constexpr std::array<ParameterField, 8> parameter_fields{{{&BiosParameterBlock::sector_bytes, 11, 2},
                                                          {&BiosParameterBlock::cluster_sectors, 13, 1},
                                                          {&BiosParameterBlock::reserved_sectors, 14, 2},
                                                          {&BiosParameterBlock::fat_count, 16, 1},
                                                          {&BiosParameterBlock::root_entries, 17, 2},
                                                          {&BiosParameterBlock::sectors, sector_count_offset, 2},
                                                          {&BiosParameterBlock::media, 21, 1},
                                                          {&BiosParameterBlock::fat_sectors, 22, 2}}};

/// Returns the sum of the big-endian words of `sector`. TOS executes a boot sector whose sum is `bootable_sum`.
inline u16 sum_sector_words(ByteView sector) {
    u16 sum = 0;
    for (u32 offset = 0; offset < object::sector_size; offset += 2) sum += load_be16(&sector[offset]);
    return sum;
}

}  // namespace wick::linker::formats
