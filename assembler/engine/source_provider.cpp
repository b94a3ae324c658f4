#include "assembler/engine/source_provider.hpp"

#include <system_error>

#include "support/platform/heap.hpp"

namespace wick::assembler::engine {

Bytes DiskSourceProvider::read_contents(const Path& path) const {
    // An assembly uses about three times the size of its source.
    constexpr std::uintmax_t large_file_size = 256 << 10;
    std::error_code error;
    if (const std::uintmax_t size = fs::file_size(path, error); !error && size >= large_file_size) use_huge_pages();
    return read_file(path);
}

bool DiskSourceProvider::is_file(const Path& path) const {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<Path> DiskSourceProvider::list_directory(const Path& directory) const {
    std::error_code ignored;
    std::vector<Path> names;
    for (const auto& entry : fs::directory_iterator(directory.empty() ? "." : directory, ignored)) {
        names.push_back(entry.path().filename());
    }
    return names;
}

bool DiskSourceProvider::is_same_file(const Path& first, const Path& second) const {
    std::error_code ignored;
    return fs::equivalent(first, second, ignored);
}

const SourceProvider& select_source_provider(const SourceProvider* provider) {
    static const DiskSourceProvider disk;
    return provider != nullptr ? *provider : disk;
}

}  // namespace wick::assembler::engine
