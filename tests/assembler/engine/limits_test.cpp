// Runs wick on sources that would consume unbounded time or memory. A limit that failed would exceed the ulimit values.
#include "tests/assembler/engine/sources.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/resource_limits.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::string wrap_in_nested_repeats(const std::string& lines) {
    return " rept 60000\n rept 60000\n" + lines + "\n endr\n endr\n";
}

void check_limit_error(const std::string& name, const std::string& source, std::string_view limit) {
    const TemporaryDirectory scratch;
    scratch.write(name, expand_directive_placeholders(name, source));
    scratch.write("empty.i", "\n");
    const ProcessResult result =
        scratch.run(fmt::format("{} && wick asm {} -o out.bin --limit statements=10000000 --limit "
                                "lua_instructions=100000000 --limit lua_memory=67108864",
                                get_ulimit_command(), name));
    CAPTURE(name, source.substr(0, 200), result.err.substr(0, 400));
    CHECK(result.status == 1);
    CHECK(contains(result.err, "[limit-exceeded]"));
    CHECK(contains(result.err, limit));
    CHECK(contains(result.err, name + ':'));
    CHECK(!scratch.has_file("out.bin"));
}

const std::string pass_limit_message = "expansion limit of 10,000,000 statements in a pass";
const std::string divergent_source = "first SPACE 1-(last-first)\nlast nop\n";

}  // namespace

TEST_CASE("unbounded sources are rejected within the time and memory limits") {
    const std::string name = GENERATE("a.asm", "a.s");
    for (const auto& [source, limit] : std::to_array<std::pair<std::string, std::string>>({
             {" include " + name + '\n', "depth limit of 64"},
             {"again macro\n again\n again\n endm\n again\n", "depth limit of 1000"},
             {repeat_text(3000, " rept 1\n") + repeat_text(3000, " endr\n"), "depth limit of 2500"},
             {" BYTE " + repeat_text(100'000, "(") + "1\n", "depth limit of 256"},
             {" SPACE 2000000000\n", "output size limit of 16 MiB"},
             {divergent_source, "limit of 100 passes"},
             {" rept 1000000\n endr\n" + divergent_source, "limit of 40,000,000 statements in all passes"},
             {" rept 60000\n rept 60000\n endr\n endr\n", pass_limit_message},
             {wrap_in_nested_repeats(" org 0"), "limit of 200,000 sections"},
             {wrap_in_nested_repeats(" oops"), pass_limit_message},
             {wrap_in_nested_repeats(" assert " + repeat_text(5000, "v+") + "sqrt(v)").insert(0, "v equ 1\n"),
              pass_limit_message},
             {wrap_in_nested_repeats(" assert cycles(a1,a2)").insert(0, "a1\n rept 9000\n nop\n endr\na2\n"),
              pass_limit_message},
             {wrap_in_nested_repeats(" include empty.i"), pass_limit_message},
             {wrap_in_nested_repeats(" include missing.i"), pass_limit_message},
         })) {
        check_limit_error(name, source, limit);
    }
}

TEST_CASE("sources that would exhaust memory are rejected") {
    check_limit_error("a.s", "m macro\n" + repeat_text(10'000, "n") + "\\@\n endm\n" + wrap_in_nested_repeats(" m"),
                      pass_limit_message);
    check_limit_error("a.s", "m macro\n m \\1\\1\n endm\n m x\n", "limit of");
    check_limit_error("a.s", wrap_in_nested_repeats(" echo \"" + repeat_text(1000, "x") + '"'),
                      "printed text exceeds the output size limit");
    check_limit_error("a.asm", "m macro\n.here\n endm\n" + wrap_in_nested_repeats(" m"), pass_limit_message);
    check_limit_error("a.asm", " device zxspectrum48\n" + wrap_in_nested_repeats(" emptytrd __COUNTER__"),
                      pass_limit_message);
}

TEST_CASE("unbounded Lua scripts are rejected") {
    const std::string instructions = "100,000,000 instructions", memory = "67,108,864 bytes";
    for (const auto& [script, limit] : std::to_array<std::pair<std::string, std::string>>({
             {"while true do xpcall(function() while true do end end, function() while true do end end) end",
              instructions},
             {"while true do pcall(function() while true do end end) end", instructions},
             {"string.find(('a'):rep(100), ('a*'):rep(20) .. 'b')", instructions},
             {"string.gsub(('a'):rep(1e6), '(a-)%1b', '')", instructions},
             {"string.gmatch(('('):rep(1e6), '%b()')()", instructions},
             {"string.find(('a'):rep(1e7), ('a'):rep(1e6) .. 'b', 1, true)", instructions},
             {"string.rep('', 1 << 62)", instructions},
             {"table.move({}, 1, 1 << 60, 2)", instructions},
             {"table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)", instructions},
             {"string.rep('x', 1 << 30)", memory},
             {"s = ('x'):rep(1e7) while true do t = s .. 'y' end", instructions},
         })) {
        check_limit_error("a.asm", " lua\n" + script + "\n endlua\n", limit);
    }
}

TEST_CASE("a Lua pattern that matches early is not charged its worst-case cost") {
    CHECK(assemble_to_hex("a.asm", R"( lua allpass
        local text = ('key = [a, b]; '):rep(5000)
        assert(select(2, text:gsub('%f[%w](%w+)%s*=%s*(%b[])()', '%1')) == 5000)
        assert(#text:match('^(.*),(.*),(.*),(.-)$') == 14 * 4997 + 8)
        assert(text:find('[^%s%w=]', -9) == 69993 and text:find('; ', 1, true) == 13)
        assert(not pcall(string.find, text, 'key [') and not pcall(string.find, text, '(k%2)'))
        sj.add_byte(1)
        endlua)") == "01");
}

TEST_CASE("a large source stays within the statement limits") {
    CHECK(assembler::assemble("a.s", repeat_text(2'500'000, " nop\n"), {.include_line_info = false})
              .object.sections.front()
              .size == 5'000'000);
}
