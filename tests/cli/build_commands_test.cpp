// Runs the asm, link, disk, disasm and new commands through the shell.

#include "tests/cli/commands.hpp"

namespace wick::test {
namespace {

constexpr std::string_view z80_source = " org $8000\n nop\ngo: ld a,1\n ret\n";
constexpr std::string_view m68000_source = "go: lea text,a0\n rts\n data\ntext: dc.b \"hi\"\n";

TEST_CASE("incorrect usage exits with status 2, and an invalid input with 1") {
    const TemporaryDirectory scratch;
    scratch.write("a.asm", z80_source);
    scratch.write("bad.asm", " jp nowhere\n");
    scratch.write("cut.tap", Bytes{19, 0, 0});
    scratch.write("text.o", "not an object");
    check_command_error(scratch, "wick", 2, "Usage:");
    check_command_error(scratch, "wick lnik", 2, "[unknown-command]", "'link'");
    check_command_error(scratch, "wick asm a.asm --nonsense", 2, "[unknown-command-option]", "--nonsense");
    check_command_error(scratch, "wick asm a.asm", 2, "[missing-option]");
    check_command_error(scratch, "wick asm absent.asm -o a.bin", 2, "absent.asm");
    check_command_error(scratch, "wick asm a.asm -o a.xyz", 2, "[unknown-image-format]");
    check_command_error(scratch, "wick asm a.asm -o a.tap -o a.prg", 2, "[conflicting-options]");
    check_command_error(scratch, "wick asm a.asm -o a.bin --machine 16k", 2, "[invalid-option-value]", "48k, 128k");
    check_command_error(scratch, "wick asm a.asm -o a.bin --origin soon", 2, "[invalid-option-value]");
    check_command_error(scratch, "wick asm a.asm -o a.bin --sym a.asm", 2, "[output-conflict]");
    check_command_error(scratch, "wick asm a.asm -o a.bin --map a.bin", 2, "[output-conflict]");
    check_command_error(scratch, "wick asm bad.asm -o a.bin", 1, "bad.asm:1:");
    check_command_error(scratch, "wick asm a.asm -o a.bin --entry gone", 1, "[undefined-symbol]", "'gone'");
    check_command_error(scratch, "wick disasm cut.tap", 1, "[truncated-file]", "cut.tap: error: at offset 2:");
    check_command_error(scratch, "wick link text.o -o a.bin", 1, "[invalid-signature]", "text.o: error: at offset 0:");
    CHECK(!scratch.has_file("a.bin"));
    CHECK(scratch.read_string("a.asm") == z80_source);
}

TEST_CASE("an invalid command line is reported, and nothing is written") {
    const TemporaryDirectory scratch;
    scratch.write("a.asm", z80_source);
    struct UsageCase {
        std::string arguments;
        std::string_view id, detail;
    };
    for (const auto& [arguments, id, detail] : std::initializer_list<UsageCase>{
             {"run a.asm --frame 3", "[unknown-command-option]", "'--frames'"},
             {"run --frame=3 a.asm", "[unknown-command-option]", "'--frame';"},
             {"run a.asm --frames\u00A03", "[unknown-command-option]", "U+00A0"},
             {"run a.asm \u2013frames 3", "[unknown-command-option]", "dash"},
             {"asm a.asm b.asm -o a.bin", "[unexpected-argument]", "'b.asm'"},
             {"asm -o a.bin", "[missing-argument]", "SOURCE"},
             {"asm a.asm -o", "[missing-argument]", "--output"},
             {"asm a.asm -o a.bin --listing --werror", "[missing-argument]", "--listing"},
             {"asm a.asm -o a.bin --map ''", "[missing-argument]", "--map"},
             {"asm a.asm -o a.o --title demo", "[conflicting-options]", "--title"},
             {"asm a.asm --format tap -o a.bin", "[conflicting-options]", "--format tap"},
             {"new ''", "[missing-argument]", "DIR"},
             {"test --json=a.json", "[unexpected-argument]", "'=a.json'"},
             {"test --junit a.wick.toml b.wick.toml", "[output-conflict]", "'a.wick.toml'"},
             {"test --junit a.asm", "[output-conflict]", "'a.asm'"},
             {"disasm a.bin --cpu z80 -m st", "[conflicting-options]", "--cpu z80"},
             {"disk -o a.st --force", "[missing-option]", "--extract"},
             {"disk --list a.st --sides 1", "[conflicting-options]", "--list"},
         }) {
        check_command_error(scratch, "wick " + arguments, 2, id, detail);
    }
    CHECK(run_successfully(scratch, "ls -A") == "a.asm\n");
}

TEST_CASE("the error for a program that never exits suggests --frames") {
    const TemporaryDirectory scratch;
    scratch.write("a.asm", " org $8000\n jr $\n");
    check_command_error(scratch, "wick run a.asm --cycle-limit 1000", 1, "'--frames N'");
    check_command_error(scratch, "wick profile a.asm --cycle-limit 1000", 1, "'--frames N'");
    CHECK(!contains(scratch.run("wick run a.asm --cycle-limit 1000 --call 0x8000").err, "--frames"));
}

TEST_CASE("no output is written if one of them fails") {
    const TemporaryDirectory scratch;
    scratch.write("rom.asm", " org 0\n ret\n");
    scratch.write("a.bin", "earlier");
    check_command_error(scratch, "wick asm rom.asm -o a.bin -o a.tap --depfile a.d", 1, "[unloadable-program]",
                        "a.tap: error:");
    CHECK(run_successfully(scratch, "ls -A; cat a.bin") == "a.bin\nrom.asm\nearlier");
}

TEST_CASE("every command has help with an example, a manual entry and completion") {
    const TemporaryDirectory scratch;
    const std::string manual = run_successfully(scratch, "wick --man"),
                      overview = run_successfully(scratch, "wick --help");
    for (const std::string name : {"asm", "link", "disk", "disasm", "new", "run", "test", "profile"}) {
        CHECK(contains(run_successfully(scratch, "wick " + name + " --help"), "Example:\n  wick " + name));
        CHECK(contains(manual, ".SS \\&wick " + name));
        CHECK(contains(overview, "wick " + name));
    }
    CHECK(run_successfully(scratch, "wick --version").starts_with("wick 0."));
    scratch.write(
        "complete",
        "source <(wick --completion bash)\nCOMP_WORDS=(wick \"$@\") COMP_CWORD=$#\n_wick\necho \"${COMPREPLY[*]}\"\n");
    CHECK(run_successfully(scratch, "bash complete dis; bash complete asm --dia; bash complete run -m pe") ==
          "disk disasm\n--dialect\npentagon\n");
}

TEST_CASE("every image of a program runs it from its entry point, with its symbols") {
    const TemporaryDirectory scratch;
    scratch.write("z.asm", z80_source);
    scratch.write("m.s", m68000_source);
    for (const std::string image : {"z.bin", "z.tap", "z.tzx", "z.sna", "z.z80", "z.szx", "z.tap.gz"}) {
        run_successfully(scratch, "wick asm z.asm --entry go --sym z.sym -o " + image);
        CHECK(contains(run_successfully(scratch, "wick run --until go+2 --peek go:2 --json " + image), "\"3e01\""));
    }
    for (const std::string image : {"m.prg", "M.TOS", "m.ttp", "m.st", "m.msa", "m.msa.gz"}) {
        run_successfully(scratch, "wick asm m.s --symbols -o " + image);
        CHECK(contains(run_successfully(scratch, "wick run --until go+6 --peek text:2 --json " + image), "\"6869\""));
    }
}

TEST_CASE("symbols from another build of an image are rejected") {
    const TemporaryDirectory scratch;
    scratch.write("z.asm", z80_source);
    run_successfully(scratch, "wick asm z.asm -o z.tap --sym z.sym && wick asm z.asm -o z.tap --entry go");
    check_command_error(scratch, "wick disasm z.tap", 1, "[stale-symbol-file]", "z.sym: error:");
}

TEST_CASE("an image disassembles to source that reassembles to the same image") {
    const TemporaryDirectory scratch;
    scratch.write("z.asm", z80_source);
    scratch.write("m.s", m68000_source);
    scratch.write("title.scr", Bytes(6912, 0x55));
    run_successfully(
        scratch,
        "mkdir again && wick asm z.asm --entry go --screen title.scr -o z.tap && wick disasm z.tap -o d.asm && "
        "wick asm d.asm -o again/z.tap && cmp z.tap again/z.tap");
    run_successfully(
        scratch,
        "wick asm m.s --symbols --tos-flags 7 -o m.prg && wick disasm m.prg > d.s && wick asm d.s -o d.prg && "
        "cmp m.prg d.prg");
    CHECK(scratch.run("wick disasm m.prg").err.empty());
    CHECK(
        contains(scratch.run("wick asm m.s -o m.prg && echo overlay >> m.prg && wick disasm m.prg").err, "offset 43"));
}

TEST_CASE("linked objects produce the same image as one source, and keep their source lines") {
    const TemporaryDirectory scratch;
    scratch.write("main.s", " xref part\n jsr part\n clr.w -(sp)\n trap #1\n");
    scratch.write("src/part.s", " xdef part\npart: nop\n illegal\n");
    scratch.write("whole.s", " jsr part\n clr.w -(sp)\n trap #1\npart: nop\n illegal\n");
    run_successfully(
        scratch,
        "mkdir out && wick asm -c main.s -o main.o && wick asm -c src/part.s -o part.o && wick asm whole.s -o "
        "whole.prg && "
        "wick link main.o part.o -o out/a.prg --sym out/a.sym && cmp out/a.prg whole.prg");
    const ProcessResult crash_result = scratch.run("cd out && wick run a.prg --frames 1");
    CHECK(contains(crash_result.out + crash_result.err, "../src/part.s:3"));
    check_command_error(scratch, "wick link main.o -o a.prg", 1, "main.s:2: error:", "[undefined-symbol]\n jsr part\n");
}

TEST_CASE("Z80 sections are placed across objects and banks") {
    const TemporaryDirectory scratch;
    scratch.write("main.asm", " xref table,tune\n section code\n ld h,high table\n jp tune\n");
    scratch.write("part.asm",
                  " xdef table,tune\n section tables,data,align=256\ntable: db 9\n"
                  " section music,bank=3\ntune: ret\n section spare\n ds 500\n");
    run_successfully(scratch,
                     "wick asm -c main.asm -o main.o && wick asm -c part.asm -o part.o && "
                     "wick link main.o part.o --drop-unused -o a.szx --map a.map --sld a.sld");
    CHECK(contains(run_successfully(scratch, "wick run a.szx --frames 0 --peek 0x8000:5 --json"), "\"2681c300c0\""));
    CHECK(contains(scratch.read_string("a.map"), "3    $C000        1    16383  16383 at $C001"));
    // The records of sjasmplus 1.23.1 have the same format.
    CHECK(contains(scratch.read_string("a.sld"), "part.asm|5||0|3|49152|L|,tune,\n"));
    CHECK(contains(scratch.read_string("a.sld"), "main.asm|4||0|2|32770|T|\n"));
}

TEST_CASE("make and ninja rebuild from a depfile, with special characters in file names") {
    const std::string tool = GENERATE("make", "ninja");
    if (!has_program(tool)) return;
    const TemporaryDirectory scratch;
    const Path unusual_path = "my dir/\xD0\xBE\xD0\xB3\xD0\xBE\xD0\xBD\xD1\x8C #1 $x.bin";
    scratch.write(unusual_path, "a");
    scratch.write("part.inc", " incbin \"" + unusual_path.string() + "\"\n");
    scratch.write("a.asm", " include \"part.inc\"\n");
    const std::string command = "wick asm a.asm -o a.bin --depfile a.d && echo >> builds";
    scratch.write("Makefile", "a.bin: a.asm\n\t" + command + "\n-include a.d\n");
    scratch.write("build.ninja", "rule asm\n  command = " + command + "\n  depfile = a.d\nbuild a.bin: asm a.asm\n");
    const auto count_builds_after = [&](const std::string& change) {
        run_successfully(scratch, change + " && " + tool);
        return scratch.read_string("builds").size();
    };
    CHECK(count_builds_after("touch -d '1 hour ago' a.asm part.inc my*/*") == 1);
    CHECK(count_builds_after("true") == 1);
    CHECK(count_builds_after("touch -d '1 hour' " + quote_for_shell(unusual_path)) == 2);
    CHECK(count_builds_after("rm -r part.inc my* && echo ' nop' > a.asm && touch -d '1 hour' a.asm") == 3);
}

TEST_CASE("a floppy does not depend on timestamps, and its files can be extracted") {
    const TemporaryDirectory scratch;
    scratch.write("m.s", m68000_source);
    scratch.write("data/b.bin", "bbb");
    scratch.write("data/sub/a.bin", "aa");
    scratch.write("data/.hidden", "");
    run_successfully(
        scratch,
        "wick asm m.s -o demo.tos && wick disk -o one.st --auto demo.tos data m.s && touch -d 2001-01-01 data/b.bin && "
        "wick disk -o two.st --auto demo.tos data/ m.s && cmp one.st two.st");
    CHECK(run_successfully(scratch, "wick disk --list one.st") ==
          "          AUTO/\n      43  AUTO/DEMO.PRG\n          DATA/\n       3  DATA/B.BIN\n          DATA/SUB/\n"
          "       2  DATA/SUB/A.BIN\n      43  M.S\n  720896  bytes free; 2 sides, 80 tracks, 9 sectors\n");
    run_successfully(
        scratch,
        "wick disk --extract one.st -o out && cmp out/AUTO/DEMO.PRG demo.tos && cmp out/DATA/SUB/A.BIN data/sub/a.bin");

    scratch.write("out/M.S", "edited");
    check_command_error(scratch, "wick disk --extract one.st -o out", 1, "[extraction-conflict]", "'out/M.S'");
    CHECK(scratch.read_string("out/M.S") == "edited");
    run_successfully(scratch, "wick disk --extract one.st -o out --force && cmp out/M.S m.s");
    check_command_error(
        scratch, "mkdir linked outside && ln -s ../outside linked/DATA && wick disk --extract one.st -o linked --force",
        1, "[extraction-conflict]", "'linked/DATA'");
    CHECK(run_successfully(scratch, "ls outside linked") == "linked:\nDATA\n\noutside:\n");
    check_command_error(scratch, "wick disk -o bad.st --boot demo.tos", 1, "[invalid-boot-code]");
}

TEST_CASE("a new project builds and passes its test, which can fail") {
    if (!has_program("make")) return;
    const std::string machine = GENERATE("48k", "128k", "plus3", "pentagon", "st", "ste");
    const TemporaryDirectory scratch;
    run_successfully(scratch, "wick new 'My demo' --machine " + machine + " && cd My* && make all test && make -q all");
    check_command_error(scratch, "wick new 'My demo'", 2, "[project-file-exists]");
    CHECK(scratch.run("cd My* && sed -i 's/draw = [0-9_]*/draw = 20_000/' *.toml && make test").status != 0);
    CHECK(contains(scratch.read_string("My demo/.github/workflows/test.yml"), "vars.WICK_GIT_URL"));
}

TEST_CASE("a separate CMake project builds with an installed wick") {
    const std::string generator = GENERATE("Ninja", "Unix Makefiles");
    if (!is_native_build() || !has_program("cmake") || !has_program(generator == "Ninja" ? "ninja" : "make")) return;
    const TemporaryDirectory scratch;
    run_successfully(scratch, "cmake --install " + quote_for_shell(get_build_directory()) +
                                  " --prefix \"$PWD/usr\" && wick new 'my project' && cd my* && "
                                  "wick new st --machine st");
    CHECK(scratch.has_file("usr/share/man/man1/wick.1"));
    scratch.write("my project/inc/value.i", " dc.w 1\n");
    scratch.write("my project/part.s", " data\n include value.i\n");
    scratch.write("my project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
project(demo NONE)
find_package(wick 0.1 REQUIRED)
enable_testing()
wick_add_tape(stripes main.asm OUTPUT stripes.tap stripes.szx)
wick_add_program(band st/main.s part.s INCLUDE_DIRS inc)
wick_add_disk(floppy AUTO band FILES inc)
wick_add_test(stripes myproject.wick.toml PROGRAM stripes)
wick_add_test(band st PROGRAM band)
)");
    run_successfully(scratch, "cmake -S my* -B build -G '" + generator +
                                  "' -DCMAKE_PREFIX_PATH=\"$PWD/usr\" && cmake --build build");
    CHECK(contains(run_successfully(scratch, "ctest --test-dir build --output-on-failure"),
                   "100% tests passed out of 2"));
    CHECK(!contains(run_successfully(scratch, "cmake --build build"), "Building"));
    const std::string rebuilt = run_successfully(scratch, "touch my*/inc/value.i && cmake --build build");
    CHECK(contains(rebuilt, "Building floppy.st"));
    CHECK(contains(rebuilt, "Building band.prg"));
    CHECK(!contains(rebuilt, "main.s"));
    CHECK(!contains(rebuilt, "stripes.tap"));
}

TEST_CASE("an import must fit a sign-extended field") {
    const TemporaryDirectory scratch;
    scratch.write("use.s", " xref ext\n move.w ext.w,d0\n move.w ext(a0),d0\n");
    scratch.write("ext.s", " xdef ext\next equ N\n");
    const std::string m68000 = "wick asm use.s -o use.o && wick asm ext.s -o ext.o -D N=";
    const std::string link_command = " && wick link use.o ext.o -o a.bin";
    run_successfully(scratch, m68000 + "-2" + link_command);
    CHECK(to_hex(scratch.read("a.bin")) == "3038fffe3028fffe");
    scratch.write("use.s", " xref ext\n dc.w ext\n move.w ext.w,d0\n");
    check_command_error(scratch, m68000 + "36864" + link_command, 1, "[relocation-out-of-range]",
                        "use.s:3: error: 'ext' is out of range: $9000");

    scratch.write("use.asm", " xref ext\n ld (ix+ext),low ext\n set 1,(iy+ext-1)\n ld bc,(ix+ext)\n");
    scratch.write("ext.asm", " xdef ext\next equ N\n");
    const std::string z80 = "wick asm use.asm -o use.o && wick asm ext.asm -o ext.o -D N=";
    run_successfully(scratch, z80 + "-3" + link_command);
    CHECK(to_hex(scratch.read("a.bin")) == "dd36fdfdfdcbfccedd4efddd46fe");
    check_command_error(scratch, z80 + "127" + link_command, 1, "[relocation-out-of-range]",
                        "use.asm:4: error: 'ext' is out of range: $80");
}

TEST_CASE("a snapshot of full RAM has a stack in RAM, or is rejected") {
    const TemporaryDirectory scratch;
    const auto write_full_ram_source = [&](const std::string& code) {
        scratch.write("a.asm", " org $4000\n ds $4000\ngo: " + code + "\n ds $10000-$\n end go\n");
    };
    write_full_ram_source("di : ld sp,$9000");
    run_successfully(scratch, "wick asm a.asm -o a.z80 -o a.sna");
    CHECK(load_le16(&scratch.read("a.z80")[8]) == 0x9000);
    CHECK(load_le16(&scratch.read("a.sna")[23]) == 0x8FFE);
    for (const char* code : {"call go", "ld sp,$4000"}) {
        write_full_ram_source(code);
        check_command_error(scratch, "wick asm a.asm -o b.z80", 1, "[snapshot-stack]");
    }
}

TEST_CASE("a snapshot's disassembly reassembles to the same file, or there is a warning") {
    const std::string extension = GENERATE("sna", "z80");
    const std::string machine = GENERATE("48k", "128k");
    const TemporaryDirectory scratch;
    scratch.write("a.asm", z80_source);
    CHECK(run_successfully(scratch,
                           fmt::format("wick asm a.asm --machine {1} -o a.{0} && wick disasm a.{0} -o b.asm 2>&1 && "
                                       "wick asm b.asm -o b.{0} && cmp a.{0} b.{0}",
                                       extension, machine))
              .empty());
    Bytes changed = scratch.read("a." + extension);
    changed[2] ^= 1;
    scratch.write("c." + extension, changed);
    check_command_error(scratch, "wick disasm -o c.asm c." + extension, 0, "warning:");
}

}  // namespace
}  // namespace wick::test
