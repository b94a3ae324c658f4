// Runs the built wick on the sources in tests/data/cases, whose expected results come from other assemblers or from
// the CPU's rules. Each directory's expected.tsv has the columns `case` (the source file), `dialect` and `expect`.
#include <algorithm>
#include <filesystem>

#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Assembles each case of `directory_name` to `output_name`. The `expect` column holds alternatives separated by `|`:
/// the output file in hexadecimal, `error` for an error in the source file, or `error:LINE`.
void check_cases(const Path& directory_name, const std::string& output_name) {
    const TemporaryDirectory directory;
    std::filesystem::copy(get_data_directory() / "cases" / directory_name, directory.get_path(),
                          std::filesystem::copy_options::recursive);
    const auto rows = read_table(directory / "expected.tsv");
    REQUIRE_FALSE(rows.empty());
    for (const auto& row : rows) {
        const std::string& source = row.at("case");
        const std::string dialect_option = row.at("dialect") == "none" ? "" : "--dialect " + row.at("dialect");
        std::filesystem::remove(directory / output_name);
        const ProcessResult result =
            directory.run(fmt::format("wick asm {} {} -o {}", dialect_option, quote_for_shell(source), output_name));
        const bool has_output = directory.has_file(output_name);
        const std::string output_hex = has_output ? to_hex(directory.read(output_name)) : "no output";

        const auto matches_result = [&](std::string_view expected) {
            constexpr std::string_view error_prefix = "error";
            if (!expected.starts_with(error_prefix)) return result.status == 0 && output_hex == expected;
            const std::string location = fmt::format("{}{}:", source, expected.substr(error_prefix.size()));
            return result.status == 1 && !has_output && contains(result.err, location);
        };
        INFO(source << ": expected " << row.at("expect") << "\nexit status " << result.status << ", " << output_hex
                    << "\n"
                    << result.err);
        CHECK(std::ranges::any_of(split(row.at("expect"), '|'), matches_result));
    }
}

}  // namespace

TEST_CASE("each Z80 case gives its expected bytes or error") { check_cases("z80", "out.bin"); }

TEST_CASE("each 68000 case gives its expected program file or error") { check_cases("68000", "out.prg"); }
