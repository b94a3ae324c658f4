#include "tests/harness/harness.hpp"

namespace wick::test {

Path get_source_directory() { return WICK_SOURCE_DIR; }
Path get_build_directory() { return WICK_BINARY_DIR; }
Path get_program_directory() { return WICK_PROGRAM_DIR; }
Path get_data_directory() { return get_source_directory() / "tests/data"; }
Path get_shared_directory() { return get_source_directory().parent_path() / "shared"; }

}  // namespace wick::test
