// The test programs in Hatari's repository, whose expected results come from real machines.
#include "support/picture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

/// Runs `program` until it exits, and checks that it writes the lines of `expected_file` that are not comments.
void check_written_file(const Path& program, std::string_view machine, const Path& output_name,
                        const Path& expected_file) {
    INFO(program.string() << " on the " << machine);
    const TemporaryDirectory directory;
    const ProcessResult result = directory.run(
        fmt::format("wick run {} -m {} --write-folder . --frames 1000", quote_for_shell(program), machine));
    REQUIRE(result.err.empty());
    const std::string text = read_text(expected_file);
    std::string expected;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty() && !line.starts_with('(')) expected += fmt::format("{}\n", line);
    }
    CHECK(directory.read_string(output_name) == expected);
}

}  // namespace

TEST_CASE("Hatari's cycle, bus error and blitter tests pass") {
    const std::optional<Path> tests = get_optional_path("WICK_HATARI_TESTS");
    if (!tests) return;
    for (const std::string machine : {"st", "ste"}) {
        check_written_file(*tests / "cycles/cyccheck.prg", machine, "RESULTS.TXT", *tests / "cycles/test_out.txt");
        check_written_file(*tests / "buserror/buserr_b.prg", machine, "BUSERR_B.TXT",
                           *tests / ("buserror/results/" + machine + "_b.txt"));
        check_written_file(*tests / "buserror/buserr_w.prg", machine, "BUSERR_W.TXT",
                           *tests / ("buserror/results/" + machine + "_w.txt"));
    }
    check_written_file(*tests / "blitter/blitemu.ttp", "ste", "BLITEMU.TXT", *tests / "blitter/test_out.txt");
}

TEST_CASE("Hatari's fullscreen test shows its reference picture") {
    const std::optional<Path> tests = get_optional_path("WICK_HATARI_TESTS");
    if (!tests) return;
    const std::string machine = GENERATE("st", "ste");
    const TemporaryDirectory directory;
    directory.run(fmt::format("wick run {} -m {} --frames 30 --screenshot a.png",
                              quote_for_shell(*tests / "screen/flixfull.prg"), machine));
    const Picture expected = decode_png(read_file(*tests / ("screen/flix_" + machine + ".png")));
    CHECK((decode_png(directory.read("a.png")).pixels == expected.pixels));
}

}  // namespace wick::test
