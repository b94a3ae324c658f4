// Source encodings, line ends and the resolution of include paths.
#include "tests/assembler/engine/sources.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::string replace_char(std::string_view text, char from, std::string_view to) {
    std::string result;
    for (const char c : text) result += c == from ? to : std::string_view(&c, 1);
    return result;
}

std::string assemble_with_include(const TemporaryDirectory& scratch, const Path& main_path, const std::string& name) {
    const std::string text = "\tincbin \"" + name + "\"\n";
    return assemble_to_hex(scratch.write(main_path, text), text);
}

}  // namespace

TEST_CASE("line ends, byte order marks, padding and letter case do not change the output") {
    const auto [name, text, bytes] = GENERATE(table<std::string, std::string, std::string>({
        {"a.asm", "; caf\xE9\n\torg 32768\ntop:\tld a,1\n\tret\n", "3e01c9"},
        {"a.s", "; caf\xE9\n\ttext\ntop:\tmoveq #1,d0\n\trts\n", "70014e75"},
    }));
    for (const std::string& variant :
         {text, "\xEF\xBB\xBF" + text, replace_char(text, '\n', "\r\n"), replace_char(text, '\n', "\r"),
          replace_char(text, '\n', "\r\r\n"), replace_char(text, '\n', "  \n\n"), replace_char(text, '\t', "\xC2\xA0"),
          text + "\x1A\x1A", text + std::string(700, '\0'), text.substr(0, text.size() - 1), to_upper(text)}) {
        CAPTURE(variant);
        CHECK(assemble_to_hex(name, variant) == bytes);
    }
    CHECK(contains(assemble_to_hex(name, replace_char(text, '\t', "\xA0")), "[invalid-source-encoding]"));
    CHECK(contains(assemble_to_hex(name, std::string("\xFF\xFE\t\0n\0o\0p\0", 10)), ":1: error: the file is UTF-16"));
    CHECK(contains(assemble_to_hex(name, std::string(6144, '\0') + "888"), "[invalid-source-encoding]"));
}

TEST_CASE("a no-break space in a string is preserved") {
    CHECK(assemble_to_hex("a.asm",
                          "\xC2\xA0"
                          "db \"\xC2\xA0\"\n") == "c2a0");
}

TEST_CASE("line numbers are the same for LF, CRLF and CR") {
    for (const char* end : {"\n", "\r\n", "\r"}) {
        CHECK(contains(assemble_to_hex("a.asm", replace_char("\tnop\n\n\tjp nowhere\n", '\n', end)),
                       "a.asm:3:5: error:"));
    }
}

TEST_CASE("an include resolves when exactly one file matches") {
    const TemporaryDirectory scratch;
    scratch.write("demo/GFX/Logo.DAT", "\x01\x02");
    const Path main_path = GENERATE("demo/src/a.s", "demo/src/a.asm");
    for (const char* name : {"../GFX/Logo.DAT", "../gfx/logo.dat", R"(..\GFX\LOGO.DAT)", R"(A:\GFX\LOGO.DAT)",
                             R"(\gfx\logo.dat)", R"(D:\CODE\OLD\DEMO\GFX\LOGO.DAT)", R"(..\GFX\*.DAT)"}) {
        CAPTURE(main_path, name);
        CHECK(assemble_with_include(scratch, main_path, name) == "0102");
    }
    CHECK(contains(assemble_with_include(scratch, main_path, "logo.dat"), "[unresolved-include]"));

    scratch.write("demo/GFX/LOGO.dat", "\x03\x04");
    CHECK(assemble_with_include(scratch, main_path, "../GFX/LOGO.dat") == "0304");
    const std::string error = assemble_with_include(scratch, main_path, "../gfx/logo.dat");
    CHECK(contains(error, "GFX/LOGO.dat"));
    CHECK(contains(error, "GFX/Logo.DAT"));
}

TEST_CASE("each file that is read is listed once in the inputs") {
    const TemporaryDirectory scratch;
    scratch.write("inc/part.i", "\tincbin \"data.bin\"\n");
    scratch.write("inc/data.bin", "ab");
    const Path main_path = scratch.write("a.s", "\tinclude \"part.i\"\n\tinclude \"part.i\"\n");
    const assembler::engine::Assembly assembly =
        assembler::assemble(main_path, {.include_directories = {scratch / "inc"}});
    CHECK(link_to_hex(assembly) == "61626162");
    CHECK(assembly.inputs == std::vector{main_path, scratch / "inc/part.i", scratch / "inc/data.bin"});
}

TEST_CASE("a pragma selects the dialect, and an unknown dialect is rejected") {
    CHECK(assemble_to_hex("a.asm", "; wick: dialect=pasmo\n dw -32+5\n") == "dbff");
    CHECK(assemble_to_hex("a.asm", "; wick: dialect=vasm\n move.l #1,d0\n") == "7001");
    CHECK(contains(assemble_to_hex("a.asm", " nop\n; wick: dialect=zeus\n"), "a.asm:2: error: unknown dialect 'zeus'"));
    CHECK(contains(assemble_to_hex("a.txt", " nop\n"), "[unknown-source-cpu]"));
}

TEST_CASE("the last line is parsed identically with and without its line end") {
    const auto dialect = GENERATE(assembler::engine::Dialect::sjasmplus, assembler::engine::Dialect::pasmo,
                                  assembler::engine::Dialect::devpac, assembler::engine::Dialect::vasm);
    const std::string end = GENERATE("", "\n", "\r", "\r\n", " ", " ;", "\n\n", "\n;", "\x1A");
    const std::string byte = assembler::engine::get_dialect_cpu(dialect) == Cpu::z80 ? " db " : " dc.b ";
    CHECK(assemble_to_hex("a", "\n" + byte + "1\n\n" + byte + "18" + end, {.dialect = dialect}) == "0112");
    const std::string error = assemble_to_hex("a", "\n" + byte + "1\n\n" + byte + "zz" + end, {.dialect = dialect});
    CHECK(contains(error, "a:4:"));
    CHECK(contains(error, "[undefined-symbol]\n" + byte + "zz"));
}

TEST_CASE("an unresolved include is reported before any number of errors that it causes") {
    const std::string name = GENERATE("a.asm", "a.s");
    std::string source;
    for (int i = 0; i < 60; ++i) source += fmt::format(" BYTE value{}\n", i);
    const std::string errors = assemble_to_hex(name, source + " include one.i\n include two.i\n");
    CAPTURE(errors);
    CHECK(errors.starts_with(name + ":61:"));
    CHECK(errors.find("cannot find 'two.i'") < errors.find("'value0' is not defined"));
}
