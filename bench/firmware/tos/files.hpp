#pragma once

#include <variant>

#include "bench/firmware/tos/guest.hpp"
#include "bench/firmware/tos/volume.hpp"

namespace wick::bench::firmware::tos {

/// GEMDOS paths and file handles for one Volume. A function that returns an i32 returns the result of its GEMDOS call,
/// or a negative error code.
class FileSystem {
public:
    enum class Device : u8 { console, serial, printer };

    FileSystem(const std::optional<Path>& directory, const std::optional<Path>& output_directory)
        : volume(directory, output_directory) {}

    Volume volume;
    /// The current drive; 0 is A. The volume is both drive A and drive C, because programs use either.
    u32 drive = 2;

    /// The lowest handle of a file. Beside an external TOS, it is above that TOS's own handles.
    std::size_t first_file_handle = standard_handle_count;

    static bool is_drive(u32 number) { return number == 0 || number == 2; }

    /// Closes every file and makes the root the current directory. Call it before another disk is mounted.
    void unmount_volume();

    i32 open_file(std::string_view path, u32 mode, u32 owner);
    i32 create_file(std::string_view path, u32 attributes, u32 owner);
    i32 close_handle(i32 handle);
    void close_process_handles(u32 owner);
    i32 duplicate_handle(i32 standard_handle, u32 owner);
    i32 redirect_handle(i32 standard_handle, i32 handle);

    /// Returns the character device that `handle` refers to, or nullopt if it refers to none.
    std::optional<Device> get_device(i32 handle);
    /// Reads up to `count` bytes. Returns nullopt if `handle` does not refer to a file.
    std::optional<ByteView> read_bytes(i32 handle, u32 count);
    i32 write_bytes(i32 handle, ByteView bytes);
    /// Returns the position of `handle` in its file, or 0 if it does not refer to a file.
    u32 get_position(i32 handle) {
        const Stream* stream = find_file_stream(handle);
        return stream != nullptr ? stream->position : 0;
    }
    i32 seek_file(i32 handle, i32 offset, u32 origin);
    i32 access_timestamp(Guest& guest, i32 handle, u32 buffer, bool is_write);

    /// Returns the contents of the file at `path`, or an error code.
    std::variant<ByteView, i32> load_file(std::string_view path);
    i32 remove_file(std::string_view path);
    i32 rename_node(std::string_view from, std::string_view to);
    i32 access_attributes(std::string_view path, std::optional<u32> value);
    i32 create_directory(std::string_view path);
    i32 remove_directory(std::string_view path);
    i32 set_current_directory(std::string_view path);
    std::string get_current_path() const { return volume.get_path(directory_); }

    /// Implements Fsfirst. As in TOS, the search state is stored in the disk transfer area, so searches can be nested.
    i32 find_first_match(Guest& guest, std::string_view pattern, u32 attributes, u32 transfer_area);
    i32 find_next_match(Guest& guest, u32 transfer_area);

private:
    struct Stream {
        std::optional<Device> device;
        Volume::Id file = 0;
        u32 position = 0;
        bool writable = false;
    };
    struct Handle {
        std::size_t stream;
        u32 owner;
    };
    /// The result of resolving a path: its parent directory, its last component, and the node of that name if it
    /// exists.
    struct PathLookup {
        i32 error = 0;
        Volume::Id directory = 0;
        std::string_view name;
        std::optional<Volume::Id> node_id;
    };

    PathLookup resolve_path(std::string_view path);
    std::optional<Volume::Id> resolve_component(Volume::Id directory, std::string_view name);
    /// Resolves `path`. If its last component has a wildcard, selects the first file that matches.
    PathLookup resolve_pattern(std::string_view path);
    /// Does the same, and sets `error` unless it names an existing file.
    PathLookup resolve_file(std::string_view path);
    Handle* find_handle(i32 handle);
    Stream* find_file_stream(i32 handle);
    i32 add_handle(Handle handle);
    i32 open_stream(const Stream& stream, u32 owner);

    static constexpr std::size_t standard_handle_count = 6;
    static constexpr std::size_t max_file_count = 75;
    static constexpr std::size_t max_handle_count = 160;

    Volume::Id directory_ = Volume::root;
    /// The first three streams are the character devices.
    std::vector<Stream> streams_{{Device::console}, {Device::serial}, {Device::printer}};
    std::array<std::optional<Handle>, max_handle_count> handles_{Handle{0, 0}, Handle{0, 0}, Handle{1, 0},
                                                                 Handle{2, 0}};
};

}  // namespace wick::bench::firmware::tos
