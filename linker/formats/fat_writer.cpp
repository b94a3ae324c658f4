// Formats a floppy as TOS does, and stores each file in consecutive clusters.

#include <algorithm>
#include <map>

#include "linker/formats/atari_charset.hpp"
#include "linker/formats/byte_reader.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/fat_layout.hpp"
#include "support/text.hpp"

namespace wick::linker::formats {
namespace {

/// Converts `utf8_name` to the 11 characters of a directory entry. `path` is for the error message.
std::string to_short_name(std::string_view utf8_name, const std::string& path) {
    const std::string atari_name = convert_utf8_to_atari(utf8_name);
    const std::string_view name = atari_name;
    const std::size_t dot = std::min(name.find('.'), name.size());
    const std::string_view base = name.substr(0, dot), extension = name.substr(std::min(dot + 1, name.size()));
    const auto is_allowed = [](char c) {
        return is_letter(c) || is_digit(c) || static_cast<u8>(c) >= 0x80 ||
               std::string_view("_-!#$%&'()@^`{}~").contains(c);
    };
    if (base.empty() || base.size() > 8 || extension.size() > 3 || !std::ranges::all_of(base, is_allowed) ||
        !std::ranges::all_of(extension, is_allowed)) {
        fail(diag::invalid_disk_file_name,
             "'{}' is not a valid 8.3 name; use up to 8 letters, digits or symbols such as _ and -, and an extension "
             "of up to 3",
             path);
    }
    Bytes entry;
    append_padded(entry, base, 8, ' ');
    append_padded(entry, extension, 3, ' ');
    if (entry[0] == deleted_entry_marker) entry[0] = escaped_entry_marker;
    return to_upper(as_text(entry));
}

class FatWriter {
public:
    explicit FatWriter(const FloppyOptions& options)
        : floppy_{options.sides, options.tracks, options.sectors},
          parameters_{.sectors = options.sides * options.tracks * options.sectors,
                      .media = options.sides == 1 ? 0xF8U : 0xF9U},
          nodes_(1) {
        floppy_.bytes.resize(std::size_t{parameters_.sectors} * object::sector_size);
    }

    void add_file(const DiskFile& file) {
        const std::vector<std::string_view> parts = split(file.path, '/');
        if (parts.size() > max_directory_depth)
            fail(diag::invalid_disk_file_name, "'{}' is nested more than {} directories deep", file.path,
                 max_directory_depth);
        std::size_t parent = 0;
        for (const std::string_view& part : parts) {
            const bool is_last = &part == &parts.back();
            const std::string path(file.path.data(), part.data() + part.size());
            Node node{to_short_name(part, path), path, is_last && !file.is_directory() ? &file : nullptr, parent};
            const auto [found, added] = node_indices_.try_emplace({parent, node.name}, nodes_.size());
            if (added) {
                nodes_[parent].children.push_back(nodes_.size());
                nodes_.push_back(std::move(node));
            } else if (node.file != nullptr || nodes_[found->second].file != nullptr) {
                fail(diag::invalid_disk_file_name, "'{}' and '{}' would both be '{}' on the disk; rename one of them",
                     nodes_[found->second].path, path, to_upper(path));
            }
            parent = found->second;
        }
    }

    object::Floppy build_floppy(ByteView boot_code) && {
        allocate_clusters();
        for (const Node& node : nodes_) {
            const std::size_t start =
                &node == nodes_.data() ? parameters_.get_root_offset() : parameters_.get_cluster_offset(node.cluster);
            if (get_stored_size(node) == 0) continue;
            std::ranges::copy(node.file != nullptr ? node.file->bytes : make_directory_entries(node),
                              &floppy_.bytes[start]);
        }
        write_boot_sector(boot_code);
        return std::move(floppy_);
    }

private:
    struct Node {
        std::string name;
        std::string path;
        const DiskFile* file = nullptr;  ///< null for a directory
        std::size_t parent = 0;
        std::vector<std::size_t> children;
        u32 cluster = 0;
    };

    static std::size_t get_stored_size(const Node& node) {
        return node.file != nullptr ? node.file->bytes.size() : (node.children.size() + 2) * directory_entry_size;
    }

    void set_fat_entry(u32 cluster, u32 next) {
        for (u32 copy = 0; copy < parameters_.fat_count; ++copy) {
            u8* fat_entry = &floppy_.bytes[parameters_.get_fat_offset(copy) + cluster * 3 / 2];
            store_le(fat_entry, load_le16(fat_entry) | next << (cluster % 2 * 4), 2);
        }
    }

    void allocate_clusters() {
        if (nodes_[0].children.size() > parameters_.root_entries) {
            fail(
                diag::disk_full,
                "the root directory has {} entries, and {} more would be required; move some files into a subdirectory",
                parameters_.root_entries, nodes_[0].children.size() - parameters_.root_entries);
        }
        const std::span<Node> stored_nodes = std::span(nodes_).subspan(1);
        const u64 capacity = parameters_.get_cluster_count() * parameters_.get_cluster_size();
        u64 required_size = 0;
        for (const Node& node : stored_nodes)
            required_size += object::align_up(get_stored_size(node), parameters_.get_cluster_size());
        if (required_size > capacity) {
            fail(diag::disk_full,
                 "the files exceed the disk's capacity by {} bytes: in {}-byte clusters they need {} bytes, and the "
                 "disk holds {}",
                 required_size - capacity, parameters_.get_cluster_size(), required_size, capacity);
        }
        set_fat_entry(0, 0xF00 | parameters_.media);
        set_fat_entry(1, end_of_chain);
        u32 next = first_cluster;
        for (Node& node : stored_nodes) {
            if (get_stored_size(node) != 0) node.cluster = next;
            for (std::size_t allocated_size = 0; allocated_size < get_stored_size(node); ++next) {
                allocated_size += parameters_.get_cluster_size();
                set_fat_entry(next, allocated_size < get_stored_size(node) ? next + 1 : end_of_chain);
            }
        }
    }

    static void append_entry(Bytes& destination, std::string_view name, const Node& node) {
        const DiskFile directory{.attributes = DiskFile::directory_attribute};
        const DiskFile& file = node.file != nullptr ? *node.file : directory;
        append_padded(destination, name, 11, ' ');
        destination.push_back(file.attributes);
        destination.resize(destination.size() + 10);
        for (const u32 word : {u32{file.time}, u32{file.date}, node.cluster}) append_le(destination, word, 2);
        append_le(destination, static_cast<u32>(file.bytes.size()), 4);
    }

    Bytes make_directory_entries(const Node& directory) const {
        Bytes entries;
        if (&directory != nodes_.data()) {
            append_entry(entries, ".", directory);
            append_entry(entries, "..", nodes_[directory.parent]);
        }
        for (const std::size_t child : directory.children) append_entry(entries, nodes_[child].name, nodes_[child]);
        return entries;
    }

    /// Returns whether `code` starts with a BRA to an offset after the BIOS parameter block.
    static bool has_branch_over_parameters(ByteView code) {
        if (code.size() < 4 || code[0] != 0x60) return false;
        return 2 + (code[1] != 0 ? i32{static_cast<i8>(code[1])} : static_cast<i16>(load_be16(&code[2]))) >=
               i32{boot_code_offset};
    }

    void write_boot_sector(ByteView code) {
        u8* sector = floppy_.bytes.data();
        constexpr std::size_t capacity = checksum_offset - boot_code_offset;
        if (code.empty()) {
            sector[0] = 0xE9;  // an 8086 jump, without which DOS rejects the disk
        } else if (code.size() <= capacity) {
            store_be(sector, 0x6000 + boot_code_offset - 2, 2);
            std::ranges::copy(code, sector + boot_code_offset);
        } else if (has_branch_over_parameters(code) && code.size() <= object::sector_size) {
            std::ranges::copy(code, sector);
        } else {
            const std::size_t max_size = has_branch_over_parameters(code) ? object::sector_size : capacity;
            fail(diag::invalid_boot_code, "the boot code is {} bytes too long: the boot sector holds at most {} bytes",
                 code.size() - max_size, max_size);
        }
        for (const auto& [member, offset, size] : parameter_fields)
            store_le(sector + offset, parameters_.*member, size);
        store_le(sector + geometry_offset, floppy_.sectors, 2);
        store_le(sector + geometry_offset + 2, floppy_.sides, 2);
        store_le(sector + geometry_offset + 4, 0, 2);
        // TOS detects a disk change by the serial number, so it is derived from the contents.
        store_le(sector + serial_offset, compute_crc32(floppy_.bytes), 3);

        store_be(sector + checksum_offset, 0, 2);
        const u16 sum = sum_sector_words(floppy_.bytes);
        store_be(sector + checksum_offset, code.empty() ? u32{sum == bootable_sum} : u32{bootable_sum} - sum, 2);
    }

    object::Floppy floppy_;
    BiosParameterBlock parameters_;
    std::vector<Node> nodes_;  ///< the root first, and each directory before its children
    std::map<std::pair<std::size_t, std::string>, std::size_t> node_indices_;
};

}  // namespace

object::Floppy make_floppy(std::span<const DiskFile> files, const FloppyOptions& options) {
    if (options.sides < 1 || options.sides > 2 || options.tracks < 80 || options.tracks > 82 || options.sectors < 9 ||
        options.sectors > 11) {
        fail<UsageError>(diag::invalid_floppy_geometry,
                         "the geometry (sides {}, tracks {}, sectors {}) is invalid; use 1 or 2 sides, 80 to 82 tracks "
                         "and 9 to 11 sectors per track",
                         options.sides, options.tracks, options.sectors);
    }
    FatWriter writer(options);
    for (const DiskFile& file : files) writer.add_file(file);
    return std::move(writer).build_floppy(options.boot);
}

}  // namespace wick::linker::formats
