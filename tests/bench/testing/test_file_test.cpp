#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct InvalidTestCase {
    std::string keys;  ///< starts at line 4 of the test file
    std::string id;
    std::string expected_output = {};  ///< a substring of the output, such as a location or a value
};

void check_tests_fail(const std::vector<InvalidTestCase>& test_cases, const TestProgram& program = make_z80_program()) {
    const TemporaryDirectory directory;
    for (const InvalidTestCase& test_case : test_cases) {
        INFO(test_case.keys);
        program.write_files(directory, test_case.keys);
        check_output(directory.run("wick test"), 1, {"[" + test_case.id + "]", test_case.expected_output});
    }
}

}  // namespace

TEST_CASE("a test that cannot check what it specifies fails") {
    check_tests_fail(
        {{"frames = 2", "ineffective-check", ":2:1: error:"},
         {"call = 'draw'\nexpect = {}\nbudgets = {}\npreserves = []\ncheck = false", "ineffective-check"},
         {"call = 'draw'\nmax_cycle = 5", "unknown-test-key",
          ":5:1: error: unknown key 'max_cycle'; did you mean 'max_cycles'?"},
         {"call = 'drow'\ncycles = 30", "undefined-symbol",
          ":4:8: error: undefined symbol 'drow'; did you mean 'draw'?"},
         {"frames = 2\nbudgets = { tock = 1 }", "undefined-symbol", ":5:13: error:"},
         {"frames = 2\nbudgets = { multiply = 1000 }", "budget-not-measured", "multiply was never reached"},
         {"frames = 2\nbudgets = { 'lap..multiply' = '9 * frame' }", "budget-not-measured", "began in frame 1"},
         {"frames = 3\nbudgets = { start = '9 * frame' }", "budget-not-measured", "never returned"},
         {"frames = 2\nscreen = 'a.scr'", "missing-expected-file", ":5:10: error:"},
         {"frames = 2\nevery_frame = 'a.frames'", "missing-expected-file", "'a.frames'"},
         {"frames = 0\nevery_frame = 'a.frames'", "ineffective-check", ":5:15: error:"},
         {"frames = 2\nmemory = { laps = 'a.bin' }", "missing-expected-file", "'a.bin'"},
         {"frames = 2\nmemory = { laps = '' }", "syntax-error"},
         {"frames = 2\nmemory = { laps = [] }", "invalid-address-range"},
         {"frames = 2\nconsole_contains = ''", "ineffective-check", ":5:20: error:"},
         {"frames = 2\nuntil = 'multiply'\nconsole = 'ok'", "address-not-reached", "multiply"},
         {"until = 'lap'\ncount = 9\nkeys = ['2:space']\nconsole = 'ok'", "unexpected-exit", "2 of 9 times"},
         {"call = 'main_loop'\ncycle_limit = '3 * frame'\nexpect = { ix = 0 }", "cycle-limit-reached", "main_loop"},
         {"call = 'draw'\nsame_as = 'draw'", "ineffective-check", ":5:11: error:"},
         {"call = 'draw'\nexpect = { b = 256 }", "value-out-of-range", "256 does not fit in b"},
         {"call = 'draw'\nexpect = { a = 'a' }", "invalid-test-value", "old.a"},
         {"call = 'draw'\nexpect = { a = 'new.a' }", "ineffective-check", "old.a"},
         {"call = 'draw'\nexpect = { laps = 'old.b + 256' }", "value-out-of-range", "add .w or .l"},
         {"call = 'draw'\nexpect = { a = '1 / old.b' }", "division-by-zero"},
         {"call = 'draw'\nfor_each = { a = '5..4' }\ncycles = 30", "invalid-sweep", "5..4"},
         {"call = 'draw'\nfor_each = { a = [] }\ncycles = 30", "invalid-sweep"},
         {"call = 'draw'\nfor_each = { a = '0..256' }\ncycles = 30", "value-out-of-range", "256 does not fit in a"},
         {"frames = 2\npreserves = ['bc']", "missing-test-key", "'call'"}});
}

TEST_CASE("a routine that hangs after calls within its budget fails") {
    check_tests_fail(
        {{"frames = 9\nbudgets = { tick = 54 }", "budget-exceeded", "tick began in frame 5 and never returned"},
         {"frames = 9\nbudgets = { 'lap..lap' = '2 * frame' }", "budget-exceeded", "began in frame 5 and never ended"},
         {"call = 'tick'\nfor_each = { laps = '0..255' }\ncycle_limit = 1000\nmax_cycles = 46", "cycle-limit-reached",
          "with laps=4: tick never returned"}},
        make_z80_program().replace_text("nop", "jr $"));
}

TEST_CASE("errors in a test file have an ID and a location") {
    check_tests_fail(
        {{"frames = 'x y'", "syntax-error", ":4:10: error:"},
         {"frames = 1.5", "invalid-test-value", ":4:10: error:"},
         {"frames = -1", "value-out-of-range", "minimum of 0"},
         {"frames = 2\nframes = 3", "invalid-toml", ":5:"},
         {"frames = $10", "invalid-toml", "in quotes"},
         {"frames\u00A0= 2", "invalid-toml", "no-break space"},
         {"call = \u201Cdraw\u201D", "invalid-toml", "curly quotes"},
         {"machine = '16k'", "invalid-test-value", "48k, 128k"},
         {"ram = 512\nframes = 1", "invalid-machine-setting"},
         {"call = 'draw'\nat_cycle = 'frame'", "value-out-of-range", "69,887"},
         {"call = 'draw'\nset = { hk = 1 }", "undefined-symbol", "'hk'"},
         {"call = 'draw'\npoke = { 0 = 'ff' }", "invalid-address-range", "$0000"},
         {"call = 'draw'\nfor_each = { hl = '0..65535', de = '0..65535' }", "invalid-sweep", "268,435,456"},
         {"frames = 2\nkeys = ['1:spcae']", "unknown-keyboard-key", ":5:9: error:"},
         {"frames = 2\nscreen = 'a.pi1'", "invalid-screen-format", ".scr or .png"},
         {"frames = 2\nbudgets = 5", "invalid-test-value", "a table"},
         {"frames = 2\nprogram = 'absent.asm'", "cannot-read-file", ":5:11: error:"},
         {std::string(3000, '.'), "invalid-toml", "limit of 2000 dots"}});

    const TemporaryDirectory directory;
    const std::vector<InvalidTestCase> files{{"", "no-tests-found"},
                                             {"frames = 2\n[[test]]\n", "unknown-test-key", ":1:1: error:"},
                                             {"[[tests]]\n", "unknown-test-key", "did you mean 'test'?"},
                                             {"test = 5\n", "invalid-test-value"},
                                             {"[[test]]\n", "missing-test-key"},
                                             {"[\n", "invalid-toml", ":1:"},
                                             {std::string("\xFF\xFEp\0", 4), "invalid-toml", "UTF-16"}};
    for (const InvalidTestCase& file : files) {
        directory.write("t.wick.toml", file.keys);
        check_output(directory.run("wick test"), 1, {"t.wick.toml", "[" + file.id + "]", file.expected_output});
    }
}

TEST_CASE("input that violates the internal assumptions of toml++ is a syntax error") {
    check_tests_fail({{"\u00E9 = 1", "invalid-toml", ":4:1: error:"},
                      {"frames = 2 \u2D30", "invalid-toml", ":4:12: error:"},
                      {"frames = \uFEFC", "invalid-toml", ":4:10: error:"},
                      {"[[[a]]", "invalid-toml", ":4:3: error:"},
                      {"frames = [ }", "invalid-toml", ":4:12: error:"},
                      {"frames = 1979-05-27T-:", "invalid-toml", ":4:21: error:"},
                      {"frames = 1979-05-27 1]]", "invalid-toml", ":4:10: error:"}});
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory,
                                   "call = 'draw'\ncycles = 30\n[[test]]\ncall = 'draw'\ncycles = 30\n"
                                   "name = \"\"\"d\\\n  \u00E9but\"\"\"");
    check_output(directory.run("wick test"), 0, {"d\u00E9but"});
}

TEST_CASE("each key accepts its alternative forms") {
    const TemporaryDirectory directory;
    directory.write("data/eight.bin", "\x08");
    const std::vector<std::string> forms{
        "set = { a = 4 }\nmemory = { result = '08' }",
        "set = { A = '2 + 2' }\nmemory = { 'laps + 1' = [8, 0] }",
        "set = ['a=4']\nmemory = ['result=08']",
        "set = { af = 0x0400 }\nmemory = { result = 8, laps.w = 0x0800 }",
        "set = { a = 4 }\nmemory = { result = 'data\\eight.bin' }",
        "set = { a = 4 }\nmemory = { result = { file = 'data/eight.bin' } }",
        "set = { a = 4 }\nmemory = [{ at = 'result', bytes = '08' }, { address = 'result', file = 'data/eight.bin' }]",
        "[test.set]\na = 4\n[test.expect]\nresult = 'old.a * 2'\nzero = 0",
        "for_each = { a = [1, '4..6', 'spare - laps'] }\nmemory = { result = 'new.a' }",
        "poke = { 0xc000 = '01 02', '$c002' = [3], 49155 = 'data/eight.bin' }\nmemory = { '$c000:4' = '01020308' }",
        "writes_only = { result = 1 }",
        "writes_only = ['laps..result', 'screen']"};
    for (const std::string& keys : forms) {
        INFO(keys);
        make_z80_program().write_files(directory, "call = 'double'\n" + keys);
        check_output(directory.run("wick test"), 0);
    }
    for (const std::string_view keys :
         {"'2:SPACE'", "['2..3:a+space']", "{ 2 = 'space' }", "[{ frame = 2, key = 'space' }]"}) {
        make_z80_program().write_files(directory, fmt::format("frames = 9\nkeys = {}\nmemory = {{ laps = 2 }}", keys));
        check_output(directory.run("wick test"), 0);
    }
}

TEST_CASE("settings are passed to the assembler, and those of a test override those of the file") {
    const TemporaryDirectory directory;
    directory.write("моя папка/inc/two.inc", "TWO equ 2\n");
    directory.write("моя папка/p.asm", "\tinclude \"two.inc\"\n\torg $8000\nframe:\tld a,N*M*TWO\n\tret\n");
    directory.write("моя папка/t.wick.toml",
                    "\xEF\xBB\xBFprogram = 'p.asm'\r\ndialect = 'pasmo'\r\ninclude_dirs = ['inc']\r\n"
                    "defines = { N = 3, M = 5 }\r\n"
                    "[[test]]\r\ncall = 'frame'\r\nexpect = { a = 30 }\r\ncycles = 'frame - 69888 + 17'\r\n"
                    "[[test]]\r\ndefines = ['N=4']\r\ncall = 'frame'\r\nexpect = { a = 40 }\r\n");
    check_output(directory.run("wick test"), 0, {"2 passed"});
}

TEST_CASE("finding no tests is a failure, and a missing path is a usage error") {
    const TemporaryDirectory directory;
    check_output(directory.run("wick test"), 1, {"[no-tests-found]"});
    check_output(directory.run("wick test absent"), 2, {"absent"});
    make_z80_program().write_files(directory,
                                   "call = 'draw'\ncycles = 30\n[[test]]\nname = 'wrong'\ncall = 'draw'\ncycles = 1");
    check_output(directory.run("wick test . t.wick.toml"), 1, {"1 passed, 1 failed"});
    check_output(directory.run("wick test --filter IT"), 0, {"1 passed"});
    check_output(directory.run("wick test --filter other"), 1, {"[no-tests-found]"});
    check_output(directory.run("wick test --program absent.tap"), 2, {"absent.tap"});
}

TEST_CASE("wick test --program tests an image, using the symbol file in its directory") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "frames = 8\nbudgets = { tick = 53 }");
    check_output(directory.run("wick asm p.asm -o p.tap && rm -f p.sym && wick test --program p.tap"), 1,
                 {"has no symbols"});
    check_output(directory.run("wick asm p.asm -o p.tap --sym p.sym && wick test --program p.tap"), 1,
                 {"54 cycles in frame 5"});
    make_m68000_program().write_files(directory, "frames = 8\nbudgets = { tick = 63 }");
    check_output(directory.run("wick asm p.s -o Q.PRG --symbols && wick test --program Q.PRG"), 1,
                 {"64 cycles in frame 5"});
}

TEST_CASE("wick test --update writes files only after a complete run, and never overwrites an input") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "call = 'draw'\nscreen = 'out/a.scr'");
    check_output(directory.run("wick test --update"), 0);
    Bytes screen(6912);
    screen[0x122] = 0xF0;
    CHECK(directory.read("out/a.scr") == screen);

    make_z80_program().write_files(directory, "frames = 2\nuntil = 'multiply'\nscreen = 'out/a.scr'");
    check_output(directory.run("wick test --update"), 1);
    make_z80_program().write_files(
        directory, "call = 'draw'\nscreen = 'out/a.scr'\n[[test]]\ncall = 'tick'\nscreen = 'out/a.scr'");
    check_output(directory.run("wick test --update"), 1, {"[cannot-update-expected-file]"});
    CHECK(directory.read("out/a.scr") == screen);

    make_z80_program().write_files(directory, "call = 'draw'\nmemory = { 'laps:1' = 'p.asm' }");
    check_output(directory.run("wick test --update"), 1, {"[output-conflict]"});
    CHECK(directory.read_string("p.asm") == make_z80_program().text);
}

TEST_CASE("invalid expected files are rejected") {
    const TemporaryDirectory directory;
    directory.write("a.scr", "short");
    directory.write("a.png", "short");
    directory.write("a.frames", "wick-frames 3\n");
    directory.write("b.frames", "wick-frames 1\r\n0 12 34\r\n2 56 78\r\n");
    const std::vector<InvalidTestCase> test_cases{
        {"screen = 'a.scr'", "invalid-expected-file", "6,912"},
        {"screen = 'a.png'", "invalid-png"},
        {"every_frame = 'a.frames'", "invalid-expected-file", "a.frames:1: error:"},
        {"every_frame = 'b.frames'", "invalid-expected-file", "b.frames:3: error:"}};
    for (const InvalidTestCase& test_case : test_cases) {
        make_z80_program().write_files(directory, "frames = 2\n" + test_case.keys);
        check_output(directory.run("wick test"), 1, {"[" + test_case.id + "]", test_case.expected_output});
    }
}

TEST_CASE("the output is the same on any number of cores") {
    const TemporaryDirectory directory;
    std::string keys = "frames = 30\nconsole = 'ok'";
    for (int limit = 340; limit < 380; limit += 8) {
        keys += fmt::format("\n[[test]]\ncall = 'multiply'\nfor_each = {{ e = '0..7', h = '0..255' }}\nmax_cycles = {}",
                            limit);
    }
    make_z80_program().write_files(directory, keys);
    const ProcessResult single_threaded = directory.run("wick test -j 1 2>&1");
    check_output(single_threaded, 1, {"1 passed, 5 failed"});
    CHECK(directory.run("wick test -j 7 2>&1").out == single_threaded.out);
}

TEST_CASE("a sweep with check = true checks each call independently, on any number of cores") {
    const TemporaryDirectory directory;
    // Only the even bytes of the table's first 200 are written before the calls.
    const TestProgram program{"p.asm",
                              " org $8000\n ld hl,$9000\n ld b,100\nfill: ld (hl),b : inc l : inc l : djnz fill\n"
                              "idle: jr idle\nget: ld h,$90\n ld a,(hl)\n ret\n"};
    const std::string keys = "until = 'idle'\ncall = 'get'\ncheck = true\n";
    program.write_files(directory, keys + "for_each = { l = '0..198 step 2', b = '0..255' }");
    check_output(directory.run("wick test -j 4"), 0);
    program.write_files(directory, keys + "for_each = { l = '0..255', b = '0..9' }");
    const ProcessResult single_threaded = directory.run("wick test -j 1 2>&1");
    check_output(single_threaded, 1, {"p.asm:7:2: error: with l=1, b=0: ", "1,560 of 2,560 calls failed"});
    CHECK(directory.run("wick test -j 4 2>&1").out == single_threaded.out);
}

TEST_CASE("wick test --watch runs again when a source changes") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "call = 'draw'\ncycles = 30");
    directory.write("changed", make_z80_program().replace_text("ld a,$f0", "xor a").text);
    const std::string script =
        "timeout 60 wick test --watch >log 2>&1 & watcher=$!\n"
        "wait_for_text() { while kill -0 $watcher && ! grep -qs \"$1\" log; do sleep 0.05; done; }\n"
        "wait_for_text watching; cp changed p.asm; wait_for_text '1 failed'; kill $watcher; cat log";
    check_output(directory.run(script), 0, {"1 passed\n", "3 fewer"});
}
