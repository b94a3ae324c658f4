#include "tests/cli/commands.hpp"

namespace wick::test {
namespace {

TEST_CASE("a floppy that is written into its input directory does not contain itself") {
    const TemporaryDirectory scratch;
    scratch.write("a.bin", "a");
    run_successfully(
        scratch,
        "wick disk -o a.st --depfile a.d . && cp a.st .first && wick disk -o a.st --depfile a.d . && cmp a.st .first");
}

TEST_CASE("a link error quotes its source line, with any line ending") {
    const TemporaryDirectory scratch;
    const std::string end = GENERATE("\n", "\r\n", "\r");
    scratch.write("a.asm", " xref gone" + end + end + " jp gone" + end + " ret" + end);
    check_command_error(scratch, "wick asm -c a.asm -o a.o && wick link a.o -o a.bin", 1,
                        "[undefined-symbol]\n jp gone\n");
}

}  // namespace
}  // namespace wick::test
