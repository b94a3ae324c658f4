// Assembles each tests/data/dialects/vasm/NAME.s, and compares the result with NAME.expected. Each line of that file is
// a `#` comment or `MODE: RESULT`, with a mode of `get_mode_options` and a result of `assemble_to_hex`.
#include <filesystem>

#include "support/text.hpp"
#include "tests/assembler/m68k/assembling.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("each 68000 dialect case gives its expected bytes or errors") {
    std::size_t case_count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(get_data_directory() / "dialects/vasm")) {
        if (entry.path().extension() != ".s") continue;
        ++case_count;
        const std::string source = read_text(entry.path());
        const std::string expectations = read_text(Path(entry.path()).replace_extension(".expected"));
        std::size_t mode_count = 0;
        for (const std::string_view line : split(expectations, '\n')) {
            if (line.empty() || line.starts_with('#')) continue;
            ++mode_count;
            const std::string_view mode = line.substr(0, line.find(':'));
            INFO(entry.path().string() << " in mode " << mode);
            CHECK(assemble_to_hex(source, get_mode_options(mode)) == std::string(trim(line.substr(mode.size() + 1))));
        }
        INFO(entry.path().string());
        CHECK(mode_count > 0);
    }
    CHECK(case_count > 0);
}
