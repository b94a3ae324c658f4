// Runs the console blocks of the documentation, and checks that its key tables are complete.

#include "bench/testing/test_keys.hpp"
#include "support/text.hpp"
#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Saves each code block that follows a line ending in "`file name`:", and runs each `$ command`. The output must equal
/// the text after the command, and the exit status must be 1 if that text has an error. Returns the number of commands.
int run_page_commands(const Path& page) {
    const TemporaryDirectory directory;
    const Bytes bytes = read_file(page);
    const std::vector<std::string_view> lines = split(as_text(bytes), '\n');
    int commands = 0;
    std::string_view introduction;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        if (!line->starts_with("```")) {
            if (!line->empty()) introduction = *line;
            continue;
        }
        std::string block;
        const bool is_session = *line == "```console";
        while (*++line != "```") block += fmt::format("{}\n", *line);
        if (!is_session && introduction.ends_with("`:")) {
            introduction.remove_suffix(2);
            directory.write(introduction.substr(introduction.rfind('`') + 1), block);
        }
        for (std::string_view remaining = is_session ? block : std::string_view(); !remaining.empty(); ++commands) {
            const std::string_view command_block =
                remaining.substr(0, std::min(remaining.find("\n$ "), remaining.size() - 1) + 1);
            const std::string command(command_block.substr(2, command_block.find('\n') - 2));
            const std::string expected_output(command_block.substr(command_block.find('\n') + 1));
            INFO(command);
            const ProcessResult result = directory.run("exec 2>&1; " + command);
            CHECK(result.out == expected_output);
            CHECK(result.status == (contains(expected_output, "error:") ? 1 : 0));
            remaining.remove_prefix(command_block.size());
        }
        introduction = {};
    }
    return commands;
}

}  // namespace

TEST_CASE("the guide's test fails and then passes with the documented output") {
    CHECK(run_page_commands(get_source_directory() / "docs/guide.md") >= 4);
}

TEST_CASE("every test key is documented, and its prerequisite exists") {
    const std::string page = read_text(get_source_directory() / "docs/test-files.md");
    for (const bench::testing::TestKey& key : bench::testing::get_test_keys()) {
        INFO(key.name);
        CHECK(contains(page, fmt::format("`{}`", key.name)));
        CHECK((key.prerequisite.empty() || bench::testing::find_test_key(key.prerequisite) != nullptr));
    }
}

TEST_CASE("the examples for wick run and test files print the documented output") {
    CHECK(run_page_commands(get_source_directory() / "docs/running.md") >= 2);
    CHECK(run_page_commands(get_source_directory() / "docs/test-files.md") >= 1);
}
