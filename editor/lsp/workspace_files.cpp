#include "editor/lsp/workspace_files.hpp"

#include <algorithm>
#include <deque>

#include "bench/testing/test_file.hpp"
#include "editor/lsp/name_scanner.hpp"
#include "linker/image.hpp"

namespace wick::editor::lsp {
namespace {

// These bound the search in a workspace as large as a home directory.
constexpr std::size_t max_directory_entry_count = 20'000, max_includer_count = 64;
constexpr std::uintmax_t max_scanned_size = std::uintmax_t{64} << 20;

bool has_source_extension(const Path& path) {
    constexpr auto other_extensions =
        std::to_array<std::string_view>({".i", ".inc", ".mac", ".def", ".equ", ".68k", ".sjasm"});
    return assembler::find_source_cpu(path) || std::ranges::contains(other_extensions, get_extension(path));
}

/// Returns the files under `root`, in the order of their directories' distances from `start`.
std::vector<Path> list_nearest_files(const Path& start, const Path& root) {
    std::vector<Path> files;
    std::deque<std::pair<Path, Path>> queue{{start, {}}};  // each directory, and the one from which it was reached
    for (std::size_t entry_count = 0; !queue.empty() && entry_count < max_directory_entry_count; queue.pop_front()) {
        const auto& [directory, previous] = queue.front();
        if (directory != root && directory.has_relative_path() && directory.parent_path() != previous)
            queue.emplace_back(directory.parent_path(), directory);
        std::error_code error;
        std::vector<fs::directory_entry> entries;
        for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error))
            entries.push_back(*entry);
        std::sort(entries.begin(), entries.end());
        entry_count += entries.size();
        for (const fs::directory_entry& entry : entries) {
            const std::string name = entry.path().filename().string();
            if (name.starts_with('.') || name == "node_modules" || entry.path() == previous) continue;
            if (entry.is_regular_file(error)) {
                files.push_back(entry.path());
            } else if (entry.is_directory(error) && !entry.is_symlink(error)) {
                queue.emplace_back(entry.path(), directory);
            }
        }
    }
    return files;
}

void append_source_tests(const Path& test_file, std::vector<SourceTest>& tests) {
    try {
        for (const bench::testing::Test& test : bench::testing::read_test_file(test_file, {})) {
            if (linker::is_image(test.source.path)) continue;
            tests.push_back({test_file,
                             test.name,
                             {normalize_path(test.source.path), bench::session::make_assembly_options(test.source)}});
        }
    } catch (const Error&) {
        return;  // `wick test` reports it
    }
}

std::vector<Path> read_included_names(const Path& source) {
    const std::string text = read_text_if_readable(source), lower_case_text = to_lower(text);
    std::vector<Path> names;
    for (std::size_t offset = 0; (offset = lower_case_text.find("include", offset)) != std::string::npos;) {
        const std::size_t start = text.find_last_of("\r\n", offset) + 1;
        offset = std::min(text.size(), text.find_first_of("\r\n", offset));
        // The Z80's syntax of INCLUDE is a superset of the 68000's.
        for (const NameToken& name : scan_names(Cpu::z80, std::string_view(text).substr(start, offset - start))) {
            if (name.role == NameRole::file_name) names.push_back(parse_include_name(name.text));
        }
    }
    return names;
}

std::string get_include_key(const Path& path) { return to_lower(path.stem().string()); }

}  // namespace

WorkspaceFiles::Listing& WorkspaceFiles::get_listing(const Path& directory, const Path& root) {
    const auto [entry, is_new] = listings_.try_emplace(directory);
    Listing& listing = entry->second;
    if (!is_new) return listing;
    for (Path& path : list_nearest_files(directory, root)) {
        if (bench::testing::is_test_file(path)) append_source_tests(path, listing.tests);
        if (has_source_extension(path)) listing.sources.push_back(std::move(path));
    }
    return listing;
}

const std::vector<SourceTest>& WorkspaceFiles::list_tests(const Path& directory, const Path& root) {
    return get_listing(directory, root).tests;
}

void WorkspaceFiles::scan_includes(Listing& listing) {
    auto& includes = listing.includes.emplace();
    std::uintmax_t total_size = 0;
    for (const Path& source : listing.sources) {
        std::error_code error;
        const fs::file_time_type modification_time = fs::last_write_time(source, error);
        const std::uintmax_t size = fs::file_size(source, error);
        if (error || total_size + size > max_scanned_size) continue;
        total_size += size;
        ScannedSource& scanned = scanned_sources_[source];
        if (scanned.modification_time != modification_time || scanned.size != size)
            scanned = {modification_time, size, read_included_names(source)};
        for (const Path& name : scanned.included_names)
            includes.emplace(get_include_key(name), std::pair(source, name));
    }
}

std::vector<Path> WorkspaceFiles::list_possible_includers(const Path& path, const Path& root) {
    Listing& listing = get_listing(path.parent_path(), root);
    if (!listing.includes) scan_includes(listing);
    std::vector<std::pair<Path, int>> found{{path, 0}};  // each source, and its distance from `path`
    for (std::size_t index = 0; index < found.size(); ++index) {
        const auto [included, distance] = found[index];
        const auto [first, last] = listing.includes->equal_range(get_include_key(included));
        for (auto entry = first; entry != last && found.size() <= max_includer_count; ++entry) {
            const auto& [includer, name] = entry->second;
            if (name.has_extension() && get_extension(name) != get_extension(included)) continue;
            std::error_code ignored;
            const Path sibling_path = includer.parent_path() / name;
            if (fs::exists(sibling_path, ignored) && !fs::equivalent(sibling_path, included, ignored)) continue;
            const auto known = std::ranges::find(found, includer, &std::pair<Path, int>::first);
            if (known == found.end()) {
                found.emplace_back(includer, distance + 1);
            } else if (known != found.begin()) {
                known->second = std::max(known->second, distance + 1);
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), &std::pair<Path, int>::second);
    std::vector<Path> includers;
    for (auto& [includer, distance] : found) {
        if (distance != 0) includers.push_back(std::move(includer));
    }
    return includers;
}

bool is_in_directory(const Path& path, const Path& directory) {
    const Path relative_path = path.lexically_relative(directory);
    return !relative_path.empty() && *relative_path.begin() != "..";
}

Path parse_include_name(std::string_view operand) {
    std::string name(operand);
    std::ranges::replace(name, '\\', '/');
    return name;
}

}  // namespace wick::editor::lsp
