#include "bench/report/table.hpp"
#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

const std::string two_tests =
    "frames = 8\nbudgets = { tick = 50, draw = 1000 }\n"
    "[[test]]\nname = 'a <b> & \"c\", 100% | *d*'\ncall = 'multiply'\nfor_each = { h = '0..255' }\nmax_cycles = 380";

}  // namespace

TEST_CASE("the terminal shows each budget's figures, and each failure at its line") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, two_tests);
    const ProcessResult run = directory.run("wick test");
    CHECK(run.out == R"(t.wick.toml
  FAIL  it
        cycles  count  min  mean  max  worst frame  budget  headroom  of a frame
        tick        7   46    47   54            5      50        -4        0.1%
        draw        7   30    30   30            1   1,000       970        0.0%
  pass  a <b> & "c", 100% | *d*
        cycles         count  min  mean  max  budget  headroom  of a frame
        call multiply    256  332   356  380     380         0        0.5%
        slowest: h=255 (380 cycles)

FAIL it: tick took 54 cycles in frame 5, 4 over the budget of 50
1 passed, 1 failed
)");
    CHECK(run.err ==
          R"(t.wick.toml:5:13: error: tick took 54 cycles in frame 5, 4 over the budget of 50 [budget-exceeded]
budgets = { tick = 50, draw = 1000 }
            ^
p.asm:23:1: note: tick starts here
tick:   ld hl,laps      ; 10
^
p.asm:24: note: 11 cycles: inc (hl)        ; 11
p.asm:23: note: 10 cycles: tick:   ld hl,laps      ; 10
p.asm:29: note: 10 cycles: ret             ; 10
)");
}

TEST_CASE("CI reports contain the verdicts and escape user text") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, two_tests);
    directory.write("summary", "earlier\n");
    check_output(directory.run("GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY=summary "
                               "wick test $PWD --junit r.xml --markdown r.md"),
                 1,
                 {"\n::error file=t.wick.toml,line=5,col=13,title=it::tick took 54 cycles in frame 5, 4 over",
                  "\n::notice file=p.asm,line=23,", "of 50%0Atick starts here\n"});
    check_output(
        {.out = directory.read_string("r.xml")}, 0,
        {R"(<testsuites name="wick" tests="2" failures="1")", R"(name="a &lt;b&gt; &amp; &quot;c&quot;, 100% | *d*")",
         R"(<failure type="wick" message="tick took 54 cycles)"});
    check_output({.out = directory.read_string("r.md")}, 0,
                 {"## wick: 1 passed, 1 failed", "| tick | 7 | 46 | 47 | 54 | 5 | 50 | **-4** | 0.1% |",
                  R"(a \<b\> \& "c", 100% \| \*d\*)"});
    CHECK(directory.read_string("summary") == "earlier\n" + directory.read_string("r.md"));
}

TEST_CASE("invalid UTF-8 and control characters are replaced") {
    CHECK(bench::report::sanitize_text("огонь \xF0\x9F\x94\xA5\n") == "огонь \xF0\x9F\x94\xA5\n");
    CHECK(bench::report::sanitize_text("caf\xE9 \x1B[0m \xED\xA0\x80 \xC3") == "café ?[0m í\u00A0? Ã");
}

TEST_CASE("wick test --baseline shows each routine's change in cycles and bytes") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "frames = 8\nbudgets = { tick = 99, draw = 99 }");
    check_output(directory.run("wick test --json >old.json && wick test --json same.json && cmp old.json same.json"),
                 0);
    check_output({.out = directory.read_string("old.json")}, 0, {"\"version\": 1", "\"max\": 54", "\"bytes\": 10"});

    make_z80_program()
        .replace_text("nop", "nop\ninner: ld b,0")
        .replace_text("ld a,$f0", "xor a")
        .write_files(directory, "frames = 8\nbudgets = { tick = 99, draw = 99, 'lap..lap_end' = 999 }");
    check_output(directory.run("wick test $PWD --baseline old.json"), 0,
                 {"change  bytes  change\n", "+7     12      +2\n", "-3      5      -1\n", "new\n"});
    check_output(directory.run("wick test --baseline old.json --json"), 0,
                 {"\"cycles_change\": 7", "\"bytes_change\": -1"});
    check_output(directory.run("wick test --baseline old.json --json old.json"), 2, {"[output-conflict]"});
    for (const std::string key : {"version", "max", "bytes"}) {
        for (const std::string number : {"1e30", "1.5", "-1", "18446744073709551615"}) {
            const std::string corrupt_command = fmt::format(R"(sed -E 's/("{}": )[0-9]+/\1{}/' old.json)", key, number);
            check_output(directory.run(corrupt_command + " >odd.json && wick test --baseline odd.json"), 1,
                         {"'" + key + "'", "[invalid-baseline]"});
        }
    }

    for (const std::string& text : {std::string("{"), std::string("[]"), std::string(100'000, '[')}) {
        directory.write("bad.json", text);
        check_output(directory.run("wick test --baseline bad.json"), 1, {"bad.json: error:", "[invalid-baseline]"});
    }
    directory.write("bad.json", R"({"version": 2, "tests": []})");
    check_output(directory.run("wick test --baseline bad.json"), 1, {"version is 2, expected 1"});
}
