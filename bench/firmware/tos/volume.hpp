#pragma once

#include <map>
#include <memory>

#include "linker/formats/fat.hpp"
#include "support/files.hpp"

namespace wick::bench::firmware::tos {

/// The directory tree that a program can access: a host directory or the files of a floppy. The program's changes are
/// kept in memory.
///
/// A name from the program is never used to open a host file for reading. It is only compared with the entries of a
/// directory listing, which excludes everything outside the host directory.
class Volume {
public:
    using Id = std::size_t;
    static constexpr Id root = 0;

    struct Node {
        std::string name;  ///< the upper-case 8.3 name that TOS reports
        Id parent = root;
        u8 attributes = 0;
        u16 time = 0;
        u16 date = linker::formats::DiskFile().date;
        u32 size = 0;
        std::vector<Id> children;
        /// The host path. It is reset when the directory has been listed or the file has been read.
        std::optional<Path> host_path;
        std::string full_name;           ///< in upper case; distinguishes host files with the same 8.3 name
        std::shared_ptr<Bytes> content;  ///< shared with checkpoints until it is written
        bool is_modified = false;

        bool is_directory() const { return (attributes & linker::formats::DiskFile::directory_attribute) != 0; }
    };

    /// Without `host_directory`, the volume starts empty. Without `output_directory`, no file is saved.
    Volume(const std::optional<Path>& host_directory, std::optional<Path> output_directory);
    void mount_files(std::span<const linker::formats::DiskFile> files, u32 free_bytes);

    Node& operator[](Id id) { return nodes_[id]; }
    bool has_directory(Id id) const { return id < nodes_.size() && nodes_[id].is_directory(); }
    const std::vector<Id>& get_children(Id directory);
    std::optional<Id> find_child(Id directory, std::string_view name);
    /// Returns the TOS path of node `id`, such as "\AUTO\DATA". The root's path is empty.
    std::string get_path(Id id) const;

    /// Returns the contents of `file`, or nullopt if the host file cannot be read.
    std::optional<ByteView> read_content(Id file);
    /// Writes `bytes` at `position`. Returns the number written, which is smaller if the volume is full.
    u32 write_bytes(Id file, u32 position, ByteView bytes);
    void truncate_file(Id file);
    /// Creates a file or directory. Returns nullopt if `name` is invalid in TOS or the node limit is reached.
    std::optional<Id> create_node(Id directory, std::string_view name, u8 attributes);
    void remove_node(Id id);
    bool move_node(Id id, Id directory, std::string_view name);
    /// Saves `file` to the output directory, if there is one and the file has changed. Throws Error on failure.
    void save_file(Id file);

    u32 get_free_bytes() const { return free_bytes_; }
    u32 get_capacity() const { return capacity_; }
    bool is_changed() const { return is_changed_; }

private:
    Id add_node(Id directory, Node node);
    void list_host_directory(Id directory);

    std::vector<Node> nodes_;  ///< includes removed nodes, which open handles may still refer to
    std::optional<Path> host_directory_;
    std::optional<Path> output_directory_;
    u32 free_bytes_;
    u32 capacity_;
    bool is_changed_ = false;
};

/// Truncates `name` to 8.3 format and converts it to upper case, as TOS does.
std::string to_short_name(std::string_view name);

}  // namespace wick::bench::firmware::tos
