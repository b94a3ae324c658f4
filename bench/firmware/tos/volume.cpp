#include "bench/firmware/tos/volume.hpp"

#include <algorithm>
#include <utility>

#include "bench/firmware/tos/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// The limits on the bytes that a program may add to a host directory's volume, and on its node count.
constexpr u32 max_added_bytes = limits::output_size;
constexpr std::size_t max_node_count = 1 << 16;

bool is_allowed_name(std::string_view name) {
    const auto is_allowed = [](char c) { return static_cast<u8>(c) > ' ' && !std::string_view("/\\:*?").contains(c); };
    return !name.empty() && name.front() != '.' && std::ranges::all_of(name, is_allowed);
}

/// Resolves the symbolic links in `path`. Returns nullopt if the result is outside `directory`.
std::optional<Path> resolve_inside_directory(const Path& directory, const Path& path) {
    std::error_code error;
    const Path root_path = fs::weakly_canonical(fs::absolute(directory, error), error);
    if (error) return std::nullopt;
    Path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    const Path relative = resolved.lexically_relative(root_path);
    if (error || relative.empty() || *relative.begin() == "..") return std::nullopt;
    // Some Windows file systems cannot resolve a junction, whose target is then unknown.
    Path prefix = root_path;
    for (const Path& name : relative) {
        if (fs::is_symlink(prefix /= name, error) && fs::exists(prefix, error)) return std::nullopt;
    }
    return resolved;
}

}  // namespace

std::string to_short_name(std::string_view name) {
    const auto truncate_part = [](std::string_view text, std::size_t length) {
        return to_upper(trim(text.substr(0, std::min(length, text.find('.')))));
    };
    const std::size_t dot = name.rfind('.');
    const std::string extension = dot == std::string_view::npos ? "" : truncate_part(name.substr(dot + 1), 3);
    return extension.empty() ? truncate_part(name, 8) : truncate_part(name, 8) + "." + extension;
}

Volume::Volume(const std::optional<Path>& host_directory, std::optional<Path> output_directory)
    : host_directory_(host_directory && host_directory->empty() ? Path(".") : host_directory),
      output_directory_(std::move(output_directory)),
      free_bytes_(max_added_bytes),
      capacity_(max_added_bytes) {
    nodes_.push_back({.attributes = linker::formats::DiskFile::directory_attribute, .host_path = host_directory_});
}

void Volume::mount_files(std::span<const linker::formats::DiskFile> files, u32 free_bytes) {
    nodes_.assign(1, {.attributes = linker::formats::DiskFile::directory_attribute});
    capacity_ = free_bytes_ = free_bytes;
    std::map<std::string, Id> directories{{"", root}};
    for (const linker::formats::DiskFile& file : files) {
        const std::size_t slash = file.path.rfind('/');
        const std::string name = to_upper(file.path.substr(slash + 1));
        const Id id = add_node(directories[slash == std::string::npos ? "" : file.path.substr(0, slash)],
                               {.name = name,
                                .attributes = file.attributes,
                                .time = file.time,
                                .date = file.date,
                                .size = static_cast<u32>(file.bytes.size()),
                                .full_name = name,
                                .content = std::make_shared<Bytes>(file.bytes)});
        capacity_ += nodes_[id].size;
        if (file.is_directory()) directories[file.path] = id;
    }
}

Volume::Id Volume::add_node(Id directory, Node node) {
    node.parent = directory;
    nodes_.push_back(std::move(node));
    nodes_[directory].children.push_back(nodes_.size() - 1);
    return nodes_.size() - 1;
}

/// Adds the host entries of `directory`, sorted by name and without their dates, so that a run is the same on every
/// host.
void Volume::list_host_directory(Id directory) {
    std::map<Path, Path> found;
    std::error_code error;
    for (fs::directory_iterator entry(*std::exchange(nodes_[directory].host_path, {}), error), end;
         !error && entry != end; entry.increment(error)) {
        std::error_code ignored;
        const auto target =
            entry->is_symlink(ignored) ? resolve_inside_directory(*host_directory_, entry->path()) : entry->path();
        // Hidden files such as .DS_Store differ between hosts.
        const std::string name = entry->path().filename().string();
        if (target && !name.starts_with('.') && !to_short_name(name).empty()) found[name] = *target;
    }
    for (const auto& [name, target] : found) {
        Node node{.name = to_short_name(name.string()), .host_path = target, .full_name = to_upper(name.string())};
        if (fs::is_directory(target, error)) {
            node.attributes = linker::formats::DiskFile::directory_attribute;
        } else if (const auto size = fs::file_size(target, error); !error && size <= limits::file_size) {
            node.size = static_cast<u32>(size);
        } else {
            continue;
        }
        if (nodes_.size() < max_node_count) add_node(directory, std::move(node));
    }
}

const std::vector<Volume::Id>& Volume::get_children(Id directory) {
    if (nodes_[directory].host_path) list_host_directory(directory);
    return nodes_[directory].children;
}

std::optional<Volume::Id> Volume::find_child(Id directory, std::string_view name) {
    const std::string short_name = to_short_name(name);
    std::optional<Id> found;
    for (const Id child : get_children(directory)) {
        if ((nodes_[child].attributes & linker::formats::DiskFile::label_attribute) != 0) continue;
        if (equals_ignoring_case(nodes_[child].full_name, name)) return child;
        if (!found && nodes_[child].name == short_name) found = child;
    }
    return found;
}

std::string Volume::get_path(Id id) const {
    std::string path;
    for (; id != root; id = nodes_[id].parent) path.insert(0, "\\" + nodes_[id].name);
    return path;
}

std::optional<ByteView> Volume::read_content(Id file) {
    Node& node = nodes_[file];
    if (node.host_path) {
        try {
            node.content = std::make_shared<Bytes>(read_file(*node.host_path));
        } catch (const Error&) {
            return std::nullopt;
        }
        node.size = static_cast<u32>(node.content->size());
        node.host_path.reset();
    }
    return *node.content;
}

u32 Volume::write_bytes(Id file, u32 position, ByteView bytes) {
    Node& node = nodes_[file];
    if (node.content.use_count() > 1) node.content = std::make_shared<Bytes>(*node.content);
    position = std::min(position, node.size);
    const auto count = static_cast<u32>(std::min<u64>(bytes.size(), u64{node.size} - position + free_bytes_));
    const u32 size = std::max(node.size, position + count);
    free_bytes_ -= size - node.size;
    node.content->resize(node.size = size);
    std::copy_n(bytes.begin(), count, node.content->begin() + position);
    is_changed_ = node.is_modified = true;
    return count;
}

void Volume::truncate_file(Id file) {
    Node& node = nodes_[file];
    if (!node.host_path) free_bytes_ += node.size;
    node.size = 0;
    node.host_path.reset();
    node.content = std::make_shared<Bytes>();
    is_changed_ = node.is_modified = true;
}

std::optional<Volume::Id> Volume::create_node(Id directory, std::string_view name, u8 attributes) {
    const std::string short_name = to_short_name(name);
    if (!is_allowed_name(short_name) || nodes_.size() >= max_node_count) return std::nullopt;
    is_changed_ = true;
    return add_node(directory, {.name = short_name,
                                .attributes = attributes,
                                .full_name = to_upper(name),
                                .content = std::make_shared<Bytes>(),
                                .is_modified = true});
}

void Volume::remove_node(Id id) {
    truncate_file(id);
    std::erase(nodes_[nodes_[id].parent].children, id);
    nodes_[id].is_modified = false;
}

bool Volume::move_node(Id id, Id directory, std::string_view name) {
    if (!is_allowed_name(to_short_name(name))) return false;
    for (Id ancestor = directory; ancestor != root; ancestor = nodes_[ancestor].parent) {
        if (ancestor == id) return false;
    }
    Node& node = nodes_[id];
    std::erase(nodes_[node.parent].children, id);
    nodes_[directory].children.push_back(id);
    node.parent = directory;
    node.name = to_short_name(name);
    node.full_name = to_upper(name);
    is_changed_ = node.is_modified = true;
    return true;
}

void Volume::save_file(Id file) {
    if (!std::exchange(nodes_[file].is_modified, false) || !output_directory_ || nodes_[file].is_directory()) return;
    std::string name = get_path(file).substr(1);
    std::ranges::replace(name, '\\', '/');
    if (has_reserved_name(*output_directory_, name)) {
        fail(diag::tos_write_outside_directory,
             "cannot save '{}', which the program wrote: Windows reserves that name, or reads it as another file's",
             name);
    }
    const std::optional<Path> target = resolve_inside_directory(*output_directory_, *output_directory_ / name);
    if (!target) {
        fail(diag::tos_write_outside_directory,
             "cannot save '{}', which the program wrote: a symbolic link in its path points outside the --write-folder "
             "directory '{}'; remove the link",
             name, output_directory_->string());
    }
    std::error_code ignored;
    fs::create_directories(target->parent_path(), ignored);
    if (const auto bytes = read_content(file)) write_file(*target, *bytes);
}

}  // namespace wick::bench::firmware::tos
