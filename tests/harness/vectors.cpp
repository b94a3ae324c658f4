#include "tests/harness/vectors.hpp"

#include <zlib.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.hpp"

namespace wick::test {

Path get_vectors_path(const char* name) {
    const char* directory = std::getenv("WICK_VECTORS");
    return (directory != nullptr ? Path(directory) : get_shared_directory() / "vectors") / name;
}

std::size_t for_each_json_line(const Path& path, const std::function<void(const nlohmann::json&)>& visit) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw std::runtime_error("cannot open " + path.string());
    std::size_t count = 0;
    std::string line;
    std::array<char, 0x4000> part{};
    while (gzgets(file.get(), part.data(), part.size()) != nullptr) {
        line += part.data();
        if (line.back() != '\n' && gzeof(file.get()) == 0) continue;
        visit(nlohmann::json::parse(line));
        line.clear();
        ++count;
    }
    return count;
}

}  // namespace wick::test
