#include "assembler/engine/file_manager.hpp"

#include <algorithm>

#include "assembler/engine/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

using PathComponents = std::span<const std::string>;

/// The components of a path in DOS, TOS or Unix syntax.
struct PortablePath {
    std::vector<std::string> components;
    bool is_absolute = false;

    explicit PortablePath(std::string_view name) {
        if (name.size() >= 2 && is_letter(name[0]) && name[1] == ':') {
            name.remove_prefix(2);
            is_absolute = true;
        }
        std::string text(name);
        std::ranges::replace(text, '\\', '/');
        is_absolute |= text.starts_with('/');
        for (const std::string_view component : split(text, '/')) {
            if (!component.empty() && component != ".") components.emplace_back(component);
        }
    }
};

/// Appends to `matches` the files below `path` that match the remaining `components`.
void collect_matches(DirectoryIndex& index, const Path& path, PathComponents components, std::vector<Path>& matches) {
    if (components.empty()) {
        const SourceProvider& provider = index.get_provider();
        const auto is_same_file = [&](const Path& match) { return provider.is_same_file(match, path); };
        if (provider.is_file(path) && std::ranges::none_of(matches, is_same_file)) matches.push_back(path);
    } else if (components.front() == "..") {
        collect_matches(index, path / "..", components.subspan(1), matches);
    } else {
        for (const Path& name : index.find_names(path, components.front())) {
            collect_matches(index, path / name, components.subspan(1), matches);
        }
    }
}

/// Returns the files that match the longest suffix of an absolute path. The root of the author's disk may correspond to
/// any directory above the source, and the leading directories of the path may no longer exist.
std::vector<Path> find_absolute_matches(DirectoryIndex& index, PathComponents components,
                                        std::span<const Path> directories, const Path& main_directory) {
    std::vector<Path> matches;
    std::error_code ignored;
    const Path start = fs::weakly_canonical(fs::absolute(main_directory / ".", ignored), ignored);
    for (std::size_t skipped_count = 0; skipped_count < components.size() && matches.empty(); ++skipped_count) {
        const PathComponents suffix = components.subspan(skipped_count);
        for (const Path& directory : directories) collect_matches(index, directory, suffix, matches);
        if (!matches.empty() || (skipped_count > 0 && suffix.size() == 1)) continue;
        for (Path ancestor = start.parent_path(); ancestor.has_relative_path(); ancestor = ancestor.parent_path()) {
            collect_matches(index, ancestor, suffix, matches);
        }
    }
    return matches;
}

}  // namespace

Path FileManager::search_directories(std::string_view name, const parser::Source& including_source,
                                     SearchOrder search_order) {
    const Path including_directory = including_source.path.parent_path(),
               main_directory = sources_.front().path.parent_path();
    std::vector<Path> directories = option_directories_;
    if (search_order == SearchOrder::working_directory_first) {
        directories.insert(directories.begin(), {Path(), main_directory});
        directories.push_back(including_directory);
    } else {
        directories.insert(
            search_order == SearchOrder::including_directory_first ? directories.begin() : directories.end(),
            including_directory);
        directories.insert(directories.end(), {main_directory, Path()});
    }

    std::vector<std::string> spellings{std::string(name)};
    for (const std::string& source_directory : source_directories_)
        spellings.push_back(fmt::format("{}/{}", source_directory, name));
    for (std::string spelling : spellings) {
        budget_.charge(100 * directories.size());
        std::ranges::replace(spelling, '\\', '/');
        for (const Path& directory : directories) {
            if (Path exact = directory / spelling; provider_.is_file(exact)) return exact;
        }
    }

    std::vector<Path> matches;
    for (const std::string& spelling : spellings) {
        const PortablePath portable_path(spelling);
        if (portable_path.is_absolute)
            matches = find_absolute_matches(directory_index_, portable_path.components, directories, main_directory);
        for (const Path& directory : directories) {
            if (matches.empty() && !portable_path.is_absolute)
                collect_matches(directory_index_, directory, portable_path.components, matches);
        }
        if (!matches.empty()) break;
    }
    if (matches.size() == 1) return matches.front();
    // A failed search is not cached, so each repetition is charged.
    budget_.charge(5000 * spellings.size());
    if (matches.empty()) fail(diag::unresolved_include, "cannot find '{}'; pass -I to add an include directory", name);
    std::vector<std::string> candidates(matches.begin(), matches.end());
    std::ranges::sort(candidates);
    fail(diag::unresolved_include, "'{}' matches several files; write one of these paths exactly: {}", name,
         join(candidates, ", "));
}

const Path& FileManager::resolve_path(std::string_view name, const parser::Source& including_source,
                                      SearchOrder search_order) {
    const std::string key = fmt::format("{}\n{}\n{}\n{}", name, including_source.file, static_cast<int>(search_order),
                                        join(source_directories_, "\n"));
    budget_.charge(8 + key.size() / 8);
    if (const auto entry = resolved_paths_.find(key); entry != resolved_paths_.end()) return entry->second;
    return resolved_paths_.emplace(key, search_directories(name, including_source, search_order)).first->second;
}

void FileManager::add_include_directory(std::string_view name) {
    budget_.charge(source_directories_.size() + name.size() / 16);
    if (!std::ranges::contains(source_directories_, name)) source_directories_.emplace_back(name);
}

parser::Source& FileManager::add_source(const Path& name, Bytes text) {
    parser::Source& source = sources_.emplace_back(name, std::move(text), ctrl_z_ends_file);
    source.file = static_cast<u32>(sources_.size() - 1);
    sources_by_path_[name.native()] = &source;
    return source;
}

parser::Source& FileManager::load_source(const Path& path) {
    if (const auto entry = sources_by_path_.find(path.native()); entry != sources_by_path_.end()) return *entry->second;
    parser::Source& source = add_source(path, provider_.read_contents(path));
    add_input(path);
    return source;
}

ByteView FileManager::load_binary(const Path& path) {
    if (const auto entry = binaries_.find(path.native()); entry != binaries_.end()) return entry->second;
    const Bytes& bytes = binaries_.emplace(path.native(), provider_.read_contents(path)).first->second;
    add_input(path);
    return bytes;
}

void FileManager::add_input(const Path& path) {
    if (input_set_.insert(path.native()).second) inputs_.push_back(path);
}

}  // namespace wick::assembler::engine
