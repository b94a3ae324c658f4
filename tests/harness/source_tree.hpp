#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace wick::test {

struct SourceFile {
    Path path;  ///< relative to the project's root
    std::string text;
};

/// Returns every `.cpp` and `.hpp` file of the product, without the tests.
std::vector<SourceFile> read_product_sources();

}  // namespace wick::test
