#include "bench/firmware/tos/files.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u8 read_only = 0x01;
constexpr u8 hidden_or_system = 0x06;
constexpr u8 volume_label = linker::formats::DiskFile::label_attribute;
constexpr u8 directory_attribute = linker::formats::DiskFile::directory_attribute;
constexpr std::size_t device_count = 3;

/// The field offsets in a disk transfer area. The fields before `attributes` hold the search state.
namespace transfer {
constexpr u32 pattern = 0;
constexpr u32 search_attributes = 11;
constexpr u32 directory = 12;
constexpr u32 next_index = 16;
constexpr u32 attributes = 21;
constexpr u32 time = 22;
constexpr u32 date = 24;
constexpr u32 size = 26;
constexpr u32 name = 30;
}  // namespace transfer

/// Returns the handle for a device name such as "CON:", which is a negative 16-bit value.
std::optional<i32> find_device_handle(std::string_view path) {
    const auto device = parse_name<i32>(std::array<std::string_view, device_count>{"con:", "aux:", "prn:"}, path);
    return device ? std::optional(0xFFFF - *device) : std::nullopt;
}

/// Converts `name` to the 11 characters of a directory entry, and expands `*` to question marks.
std::string to_directory_entry_name(std::string_view name) {
    if (name.starts_with('.')) return std::string(name).append(11, ' ').substr(0, 11);
    const std::string truncated_name = to_short_name(name);
    const std::size_t dot = std::min(truncated_name.find('.'), truncated_name.size());
    const auto pad_field = [](std::string text, std::size_t length) {
        const std::size_t star = text.find('*');
        text.resize(std::min(star, text.size()));
        text.resize(length, star == std::string::npos ? ' ' : '?');
        return text;
    };
    return pad_field(truncated_name.substr(0, dot), 8) +
           pad_field(truncated_name.substr(std::min(dot + 1, truncated_name.size())), 3);
}

bool matches_search(std::string_view pattern, u32 search_attributes, std::string_view name, u32 attributes) {
    if (search_attributes == volume_label
            ? (attributes & volume_label) == 0
            : (attributes & ~search_attributes & (hidden_or_system | volume_label | directory_attribute)) != 0) {
        return false;
    }
    return std::ranges::equal(pattern, to_directory_entry_name(name), [](char pattern_character, char name_character) {
        return pattern_character == '?' || pattern_character == name_character;
    });
}

}  // namespace

std::optional<Volume::Id> FileSystem::resolve_component(Volume::Id directory, std::string_view name) {
    if (name.empty() || name == ".") return directory;
    if (name != "..") return volume.find_child(directory, name);
    return directory == Volume::root ? std::nullopt : std::optional(volume[directory].parent);
}

FileSystem::PathLookup FileSystem::resolve_path(std::string_view path) {
    if (path.size() >= 2 && path[1] == ':') {
        if (!is_drive(to_upper(path[0]) - 'A')) return {error::edrive};
        path.remove_prefix(2);
    }
    Volume::Id directory = path.starts_with('\\') ? Volume::root : directory_;
    for (std::size_t end = 0; (end = path.find('\\')) != std::string_view::npos; path.remove_prefix(end + 1)) {
        const std::optional<Volume::Id> next = resolve_component(directory, path.substr(0, end));
        if (!next || !volume[*next].is_directory()) return {error::epthnf};
        directory = *next;
    }
    return {0, directory, path, resolve_component(directory, path)};
}

FileSystem::PathLookup FileSystem::resolve_pattern(std::string_view path) {
    PathLookup lookup = resolve_path(path);
    if (lookup.error != 0 || lookup.name.find_first_of("*?") == std::string_view::npos) return lookup;
    const std::string pattern = to_directory_entry_name(lookup.name);
    const std::vector<Volume::Id>& children = volume.get_children(lookup.directory);
    const auto match = std::ranges::find_if(children, [&](Volume::Id child) {
        return matches_search(pattern, hidden_or_system, volume[child].name, volume[child].attributes);
    });
    lookup.node_id = match == children.end() ? std::nullopt : std::optional(*match);
    return lookup;
}

FileSystem::PathLookup FileSystem::resolve_file(std::string_view path) {
    PathLookup lookup = resolve_pattern(path);
    if (lookup.error == 0 && (!lookup.node_id || volume[*lookup.node_id].is_directory())) lookup.error = error::efilnf;
    return lookup;
}

FileSystem::Handle* FileSystem::find_handle(i32 handle) {
    return handle >= 0 && handle < std::ssize(handles_) && handles_[handle] ? &*handles_[handle] : nullptr;
}

FileSystem::Stream* FileSystem::find_file_stream(i32 handle) {
    const Handle* open_handle = find_handle(handle);
    return open_handle != nullptr && !streams_[open_handle->stream].device ? &streams_[open_handle->stream] : nullptr;
}

std::optional<FileSystem::Device> FileSystem::get_device(i32 handle) {
    if (handle < 0 && static_cast<u32>(-handle) <= device_count) return streams_[-1 - handle].device;
    const Handle* open_handle = find_handle(handle);
    return open_handle != nullptr ? streams_[open_handle->stream].device : std::nullopt;
}

i32 FileSystem::add_handle(Handle handle) {
    for (std::size_t i = first_file_handle; i < std::min(first_file_handle + max_file_count, handles_.size()); ++i) {
        if (handles_[i]) continue;
        handles_[i] = handle;
        return static_cast<i32>(i);
    }
    return error::enhndl;
}

i32 FileSystem::open_stream(const Stream& stream, u32 owner) {
    const auto is_used = [&](std::size_t index) {
        return std::ranges::any_of(handles_, [&](const auto& handle) { return handle && handle->stream == index; });
    };
    std::size_t index = device_count;
    while (is_used(index)) ++index;
    streams_.resize(std::max(streams_.size(), index + 1));
    streams_[index] = stream;
    return add_handle({index, owner});
}

i32 FileSystem::open_file(std::string_view path, u32 mode, u32 owner) {
    if (const auto handle = find_device_handle(path)) return *handle;
    const PathLookup lookup = resolve_file(path);
    if (lookup.error != 0) return lookup.error == error::epthnf ? error::efilnf : lookup.error;
    const bool writable = (volume[*lookup.node_id].attributes & read_only) == 0;
    if (((mode & 3) != 0 && !writable) || !volume.read_content(*lookup.node_id)) return error::eaccdn;
    // TOS allows writes to a file that was opened for reading, and programs depend on that.
    return open_stream({.file = *lookup.node_id, .writable = writable}, owner);
}

i32 FileSystem::create_file(std::string_view path, u32 attributes, u32 owner) {
    if (const auto handle = find_device_handle(path)) return *handle;
    PathLookup lookup = resolve_path(path);
    if (lookup.error != 0) return lookup.error;
    if (lookup.node_id && (volume[*lookup.node_id].attributes & (read_only | directory_attribute)) != 0)
        return error::eaccdn;
    if (!lookup.node_id) lookup.node_id = volume.create_node(lookup.directory, lookup.name, 0);
    if (!lookup.node_id) return error::eaccdn;
    volume.truncate_file(*lookup.node_id);
    volume[*lookup.node_id].attributes = static_cast<u8>(attributes & ~directory_attribute);
    return open_stream({.file = *lookup.node_id, .writable = true}, owner);
}

i32 FileSystem::close_handle(i32 handle) {
    if (handle < 0) return get_device(handle) ? 0 : error::eihndl;
    if (find_handle(handle) == nullptr) return error::eihndl;
    if (const Stream* stream = find_file_stream(handle)) volume.save_file(stream->file);
    handles_[handle].reset();
    if (handle < 4) handles_[handle] = Handle{static_cast<std::size_t>(std::max(handle - 1, 0)), 0};
    return 0;
}

void FileSystem::close_process_handles(u32 owner) {
    for (i32 handle = 0; handle < std::ssize(handles_); ++handle) {
        if (handles_[handle] && handles_[handle]->owner == owner) close_handle(handle);
    }
}

void FileSystem::unmount_volume() {
    for (i32 handle = 0; handle < std::ssize(handles_); ++handle) {
        if (find_file_stream(handle) != nullptr) close_handle(handle);
    }
    directory_ = Volume::root;
}

i32 FileSystem::duplicate_handle(i32 standard_handle, u32 owner) {
    const Handle* handle =
        static_cast<u32>(standard_handle) < standard_handle_count ? find_handle(standard_handle) : nullptr;
    return handle != nullptr ? add_handle({handle->stream, owner}) : error::eihndl;
}

i32 FileSystem::redirect_handle(i32 standard_handle, i32 handle) {
    if (static_cast<u32>(standard_handle) >= standard_handle_count) return error::eihndl;
    if (const Handle* other = find_handle(handle)) {
        handles_[standard_handle] = Handle(*other);
    } else if (const auto device = get_device(handle)) {
        handles_[standard_handle] = Handle{static_cast<std::size_t>(*device), 0};
    } else {
        return error::eihndl;
    }
    return 0;
}

std::optional<ByteView> FileSystem::read_bytes(i32 handle, u32 count) {
    Stream* stream = find_file_stream(handle);
    if (stream == nullptr) return std::nullopt;
    ByteView bytes = volume.read_content(stream->file).value_or(ByteView());
    bytes = bytes.subspan(std::min<std::size_t>(stream->position, bytes.size()));
    bytes = bytes.first(std::min<std::size_t>(count, bytes.size()));
    stream->position += static_cast<u32>(bytes.size());
    return bytes;
}

i32 FileSystem::write_bytes(i32 handle, ByteView bytes) {
    Stream* stream = find_file_stream(handle);
    if (stream == nullptr) return error::eihndl;
    if (!stream->writable) return error::eaccdn;
    const u32 written = volume.write_bytes(stream->file, stream->position, bytes);
    stream->position += written;
    return static_cast<i32>(written);
}

i32 FileSystem::seek_file(i32 handle, i32 offset, u32 origin) {
    Stream* stream = find_file_stream(handle);
    if (stream == nullptr) return get_device(handle) ? 0 : error::eihndl;
    if (origin > 2) return error::einvfn;
    const u32 size = volume[stream->file].size;
    const i64 position = i64{offset} + (origin == 0 ? 0 : origin == 1 ? stream->position : size);
    if (position < 0 || position > size) return error::erange;
    stream->position = static_cast<u32>(position);
    return static_cast<i32>(position);
}

i32 FileSystem::access_timestamp(Guest& guest, i32 handle, u32 buffer, bool is_write) {
    const Stream* stream = find_file_stream(handle);
    if (stream == nullptr) return error::eihndl;
    Volume::Node& file = volume[stream->file];
    if (is_write) {
        file.time = guest.read_word(buffer);
        file.date = guest.read_word(buffer + 2);
    } else {
        guest.write_long(buffer, u32{file.time} << 16 | file.date);
    }
    return 0;
}

std::variant<ByteView, i32> FileSystem::load_file(std::string_view path) {
    const PathLookup lookup = resolve_file(path);
    if (lookup.error != 0) return lookup.error;
    if (const auto bytes = volume.read_content(*lookup.node_id)) return *bytes;
    return error::eaccdn;
}

i32 FileSystem::remove_file(std::string_view path) {
    const PathLookup lookup = resolve_file(path);
    if (lookup.error != 0) return lookup.error;
    if ((volume[*lookup.node_id].attributes & read_only) != 0) return error::eaccdn;
    volume.remove_node(*lookup.node_id);
    return 0;
}

i32 FileSystem::rename_node(std::string_view from, std::string_view to) {
    const PathLookup source = resolve_path(from);
    const PathLookup target = resolve_path(to);
    if (source.error != 0 || target.error != 0) return source.error != 0 ? source.error : target.error;
    if (!source.node_id) return error::efilnf;
    if (target.node_id || source.node_id == Volume::root ||
        !volume.move_node(*source.node_id, target.directory, target.name))
        return error::eaccdn;
    volume.save_file(*source.node_id);
    return 0;
}

i32 FileSystem::access_attributes(std::string_view path, std::optional<u32> value) {
    const PathLookup lookup = resolve_pattern(path);
    if (lookup.error != 0 || !lookup.node_id) return lookup.error != 0 ? lookup.error : error::efilnf;
    Volume::Node& node = volume[*lookup.node_id];
    if (value && ((*value & directory_attribute) != 0) != node.is_directory()) return error::eaccdn;
    if (value) node.attributes = static_cast<u8>(*value);
    return node.attributes;
}

i32 FileSystem::create_directory(std::string_view path) {
    const PathLookup lookup = resolve_path(path);
    if (lookup.error != 0) return lookup.error;
    return !lookup.node_id && volume.create_node(lookup.directory, lookup.name, directory_attribute) ? 0
                                                                                                     : error::eaccdn;
}

i32 FileSystem::remove_directory(std::string_view path) {
    const PathLookup lookup = resolve_path(path);
    if (!lookup.node_id || !volume[*lookup.node_id].is_directory())
        return lookup.error != 0 ? lookup.error : error::epthnf;
    if (lookup.node_id == Volume::root || lookup.node_id == directory_ || !volume.get_children(*lookup.node_id).empty())
        return error::eaccdn;
    volume.remove_node(*lookup.node_id);
    return 0;
}

i32 FileSystem::set_current_directory(std::string_view path) {
    const PathLookup lookup = resolve_path(path);
    if (!lookup.node_id || !volume[*lookup.node_id].is_directory())
        return lookup.error != 0 ? lookup.error : error::epthnf;
    directory_ = *lookup.node_id;
    return 0;
}

i32 FileSystem::find_first_match(Guest& guest, std::string_view pattern, u32 attributes, u32 transfer_area) {
    const PathLookup lookup = resolve_path(pattern);
    if (lookup.error != 0) return lookup.error;
    guest.write_block(transfer_area + transfer::pattern, as_bytes(to_directory_entry_name(lookup.name)));
    guest.write_byte(transfer_area + transfer::search_attributes, attributes);
    guest.write_long(transfer_area + transfer::directory, static_cast<u32>(lookup.directory));
    // Indices 0 and 1 are the entries "." and "..", which the root directory does not have.
    guest.write_long(transfer_area + transfer::next_index, lookup.directory == Volume::root ? 2 : 0);
    return find_next_match(guest, transfer_area) == 0 ? 0 : error::efilnf;
}

i32 FileSystem::find_next_match(Guest& guest, u32 transfer_area) {
    const Bytes pattern = guest.read_block(transfer_area + transfer::pattern, 11);
    const u32 search_attributes = guest.read_byte(transfer_area + transfer::search_attributes);
    const Volume::Id directory = guest.read_long(transfer_area + transfer::directory);
    if (!volume.has_directory(directory)) return error::enmfil;
    const std::vector<Volume::Id>& children = volume.get_children(directory);
    for (u32 index = guest.read_long(transfer_area + transfer::next_index); index < children.size() + 2; ++index) {
        const Volume::Node& node = volume[index < 2 ? directory : children[index - 2]];
        std::string name = index < 2 ? std::string(index + 1, '.') : node.name;
        if (!matches_search(as_text(pattern), search_attributes, name, node.attributes)) continue;
        guest.write_long(transfer_area + transfer::next_index, index + 1);
        guest.write_byte(transfer_area + transfer::attributes, node.attributes);
        guest.write_word(transfer_area + transfer::time, node.time);
        guest.write_word(transfer_area + transfer::date, node.date);
        guest.write_long(transfer_area + transfer::size, node.size);
        name.resize(14);
        guest.write_block(transfer_area + transfer::name, as_bytes(name));
        return 0;
    }
    return error::enmfil;
}

}  // namespace wick::bench::firmware::tos
