#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

TEST_CASE("the JSON Schema accepts the repository's test files, and rejects wrong keys and types") {
    using namespace wick::test;
    // Debian's Python packages are installed for this interpreter, which may not be the first on PATH.
    if (!has_file("/usr/lib/python3/dist-packages/jsonschema")) return;
    const ProcessResult result = TemporaryDirectory().run(fmt::format(
        "wick --schema | /usr/bin/python3 '{}'", (get_source_directory() / "tests/editor/check_schema.py").string()));
    INFO(result.err);
    REQUIRE(result.err.empty());
    CHECK(std::stoi(result.out) > 50);
}
