#include "support/files.hpp"

#include <unistd.h>

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("one output that cannot be written leaves every earlier file as it was") {
    const TemporaryDirectory scratch;
    scratch.write("a.bin", "old");
    const std::vector<OutputFile> files{{scratch / "a.bin", to_bytes("new")}, {scratch / "absent/b.bin", {}}};
    CHECK(contains(get_error_text([&] { write_files(files); }), "absent/b.bin': No such file"));
    CHECK(scratch.read_string("a.bin") == "old");
    CHECK(scratch.run("ls -A").out == "a.bin\n");
}

TEST_CASE("an output never replaces an input under another name") {
    const TemporaryDirectory scratch;
    const std::vector<Path> inputs{scratch.write("a.asm", "source")};
    std::filesystem::create_symlink("a.asm", scratch / "a.bin");
    const std::vector<OutputFile> files{{scratch / "a.bin", to_bytes("new")}};
    CHECK_THROWS_AS(write_files(files, inputs), UsageError);
    CHECK(scratch.read_string("a.asm") == "source");
}

TEST_CASE("an output is written through a link") {
    const TemporaryDirectory scratch;
    scratch.write("real.bin", "old");
    std::filesystem::create_symlink("real.bin", scratch / "link.bin");
    write_file(scratch / "link.bin", as_bytes("new"));
    CHECK(scratch.read_string("real.bin") == "new");
}

TEST_CASE("a dangling symbolic link is neither followed nor replaced") {
    const TemporaryDirectory scratch;
    std::filesystem::create_symlink(GENERATE("absent.bin", "link.bin"), scratch / "link.bin");
    CHECK(get_error_id([&] { write_file(scratch / "link.bin", {}); }) == "cannot-write-file");
    CHECK(scratch.run("find . -type f").out.empty());
}

TEST_CASE("a file that is written again keeps its permissions") {
    const TemporaryDirectory scratch;
    using std::filesystem::perms;
    constexpr perms shared = perms::owner_read | perms::owner_write | perms::group_read | perms::group_write;
    std::filesystem::permissions(scratch.write("a.bin", "old"), shared);
    write_file(scratch / "a.bin", as_bytes("new"));
    CHECK(std::filesystem::status(scratch / "a.bin").permissions() == shared);
}

TEST_CASE("a temporary file of another process with the same number is left alone") {
    const TemporaryDirectory scratch;
    const Path other = scratch.write(fmt::format(".wick-{}-0.tmp", ::getpid()), "other");
    write_file(scratch / "a.bin", as_bytes("new"));
    CHECK(scratch.read_string(other) + scratch.read_string("a.bin") == "othernew");
}
