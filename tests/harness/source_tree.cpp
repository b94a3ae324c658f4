#include "tests/harness/source_tree.hpp"

#include "tests/harness/harness.hpp"

namespace wick::test {

std::vector<SourceFile> read_product_sources() {
    std::vector<SourceFile> files;
    for (const char* directory : {"support", "linker", "assembler", "bench", "editor", "cli"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(get_source_directory() / directory)) {
            const Path& path = entry.path();
            if (path.extension() != ".cpp" && path.extension() != ".hpp") continue;
            files.push_back({path.lexically_relative(get_source_directory()), read_text(path)});
        }
    }
    return files;
}

}  // namespace wick::test
