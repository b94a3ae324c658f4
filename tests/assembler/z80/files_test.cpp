// Tests of the files that a source includes or creates, and of the objects that it assembles to.
#include "linker/formats/elf.hpp"
#include "linker/formats/sna.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/trd.hpp"
#include "linker/loaders/loader.hpp"
#include "support/picture.hpp"
#include "tests/assembler/z80/assembling.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

const std::string three_bytes = " device zxspectrum128\n org $8000\ngo db 1,2,3\n";

/// Assembles `source` and returns the only output file that it creates.
Bytes assemble_output_file(const std::string& source) {
    const assembler::engine::Assembly assembly = assemble_test_source(source, sjasmplus);
    REQUIRE(assembly.outputs.size() == 1);
    return assembly.outputs.front().bytes;
}

std::string assemble_output_text(const std::string& source) {
    return std::string(as_text(assemble_output_file(source)));
}

// clang-format off
const auto small_files = std::to_array<Example>({
    {" savebin \"out\",go+1,2", "0203"},
    {" savedev \"out\",2,1,2", "0203"},
    {" output \"out\"\n db 4,5,6\n fpos 1\n db 7\n org 0\n size 6\n fpos +1\n db 8", "0407060800"},
    {" output \"out\"\n db 4,5\n output \"out\",r\n db 6\n output \"out\",a\n db 7", "060507"},
    {" emptytap \"out\"\n savetap \"out\",code,\"a\",go,3", "130000036120202020202020202003000080008041" "0500ff010203ff"},
    {" emptytap \"out\"\n savetap \"out\",headless,go,2,7\n tapout \"out\",1\n db 9\n tapend", "040007010204" "0300010908"},
    {" org $ffff\n db 9\n savehob \"out\",\"a.C\",$ff00,256\n savebin \"out\",$ffff", "09"},
});
// clang-format on

}  // namespace

TEST_CASE("small files hold the bytes that sjasmplus writes") {
    for (const Example& example : small_files) {
        INFO(example.source);
        CHECK(to_hex(assemble_output_file(three_bytes + std::string(example.source))) == example.expected);
    }
}

TEST_CASE("sjasmplus writes the same files") {
    if (!has_optional_program("sjasmplus")) return;
    const std::string_view disk =
        " emptytrd \"out\",\"d\"\n savetrd \"out\",\"a.B\",go,3,10\n savetrd \"out\",\"b.scr\",go,300\n savetrd "
        "\"out\",&\"b.scr\",go,1";
    std::vector<std::string_view> endings{" savehob \"out\",\"a.C\",go,3",
                                          " save3dos \"out\",go,3",
                                          " savehex \"out\",go,3,go",
                                          " hexout \"out\"\n ds 20,1",
                                          disk,
                                          " labelslist \"out\"",
                                          " cspectmap \"out\"",
                                          " struct s\nf byte\n ends\nv s\n cspectmap \"out\"",
                                          " bplist \"out\" fuse\n setbp go\n setbp \"a==1\""};
    for (const Example& example : small_files) endings.push_back(example.source);
    for (const std::string_view ending : endings) {
        const std::string source = three_bytes + std::string(ending) + '\n';
        const TemporaryDirectory directory;
        directory.write("test.asm", source);
        INFO(ending);
        REQUIRE(directory.run("sjasmplus test.asm").status == 0);
        CHECK((assemble_output_file(source) == directory.read("out")));
    }
}

TEST_CASE("SAVEHEX, EXPORT, LABELSLIST, DISPLAY and print produce the expected text") {
    CHECK(assemble_output_text(three_bytes + " savehex \"out\",go,3") == ":0380000001020377\n:00000001FF\n");
    CHECK(assemble_output_text(three_bytes + " export go") == "go: EQU 0x00008000\n");
    CHECK(assemble_output_text(three_bytes + " labelslist \"out\"") == "02:0000 go\n");
    // The order of sjasmplus --lstlab=sort.
    CHECK(assemble_output_text(three_bytes + "Zed\n_a\nGO\nb\n labelslist \"out\"") ==
          "02:0003 _a\n02:0003 b\n02:0003 GO\n02:0000 go\n02:0003 Zed\n");
    CHECK(assemble_test_source(" display \"n \",/d,10,\" \",255,/c,65").printed_text == "n 10 0x00FF'A'\n");
    CHECK(assemble_test_source(" lua pass1\n print(1,'a')\n endlua").printed_text == "1\ta\n");
}

TEST_CASE("SAVESNA and SAVETAP store every page and the entry point") {
    const std::string source = three_bytes + " org $c001,4\n db 7\n";
    const linker::object::Snapshot snapshot =
        linker::formats::read_sna(assemble_output_file(source + " savesna \"out\",go+1"));
    CHECK(snapshot.pc == 0x8001);
    CHECK(snapshot.port_7ffd == 0x14);
    CHECK(snapshot.ram[2 * 0x4000 + 2] == 3);
    CHECK(snapshot.ram[4 * 0x4000 + 1] == 7);

    const linker::object::Program program =
        linker::loaders::to_program(linker::formats::read_tap(assemble_output_file(source + " savetap \"out\",go+1")));
    CHECK(program.entry == 0x8001);
    const auto banked = std::ranges::find(program.segments, Bank{4}, &linker::object::Segment::bank);
    REQUIRE(banked != program.segments.end());
    CHECK(banked->address == 0xC001);
    CHECK(banked->bytes == Bytes{7});
}

TEST_CASE("a file on a disk is replaced, and read back") {
    const std::string disk =
        three_bytes + " emptytrd \"d\"\n savetrd \"d\",\"a.C\",go,1\n savetrd \"d\",|\"a.C\",go+1,2\n";
    CHECK(linker::formats::read_trd(assemble_output_file(disk)).files.size() == 1);
    CHECK(assemble_raw_hex(disk + " inctrd \"d\",\"a.C\",1", sjasmplus) == "01020303");
    CHECK(assemble_raw_hex(three_bytes + " savehob \"h\",\"a.C\",go,3\n inchob \"h\",1", sjasmplus) == "0102030203");
}

TEST_CASE("a section is split at a bank boundary") {
    const linker::object::Object object =
        assemble_test_source(" device zxspectrum128\n page 3\n org $bfff\n db 1,2\nx", unnamed).object;
    REQUIRE(object.sections.size() == 2);
    CHECK(object.sections[0].bytes == Bytes{1});
    CHECK(object.sections[0].placement.bank == no_bank);
    CHECK(object.sections[1].placement.address == 0xC000U);
    CHECK(object.sections[1].placement.bank == 3);
    CHECK(object.sections[1].lines.at(0).source.line == 4);
    CHECK(object.symbols.at(0).bank == 3);
}

TEST_CASE("END starts in its label's bank") {
    const linker::object::Object object =
        assemble_test_source(" device zxspectrum128\n org $c000,3\ngo ret\n org $c000,4\n nop\n end go").object;
    CHECK(object.entry.value_or(linker::object::ObjectSymbol{}).bank == 3);
}

TEST_CASE("INCBIN, INCLUDE, INCLUDELUA and INCPNG find and read their files") {
    const TemporaryDirectory directory;
    directory.write("data.bin", Bytes{1, 2, 3, 4});
    directory.write("first/part.asm", " db 5");
    directory.write("second/part.asm", " db 6");
    directory.write("use.asm", " db v");
    directory.write("lib.lua", "function twice(n) return 2 * n end");
    directory.write("dot.png", encode_png(Picture(8, 8, make_rgb(255, 255, 255))));
    const auto hex = [&](std::string_view text, assembler::engine::AssemblyOptions options) {
        options.include_directories = {directory / "first", directory / "second"};
        return assemble_to_hex(directory / "main.asm", text, options);
    };
    CHECK(
        hex(" incbin data.bin\n incbin \"data.bin\",1,2\n incbin \"data.bin\",-1\n incbin \"data.bin\",,-3", unnamed) ==
        "010203040203"
        "04"
        "01");
    CHECK(hex(" include \"part.asm\"", unnamed) == "05");
    CHECK(hex(" include <part.asm>", sjasmplus) == "06");
    CHECK(hex(" macro m v\n include use.asm\n endm\n m 1\n m 2", unnamed) == "0102");
    CHECK(hex(" includelua lib.lua\n lua allpass\n sj.add_byte(twice(4))\n endlua", unnamed) == "08");
    for (const assembler::engine::AssemblyOptions& options : {unnamed, sjasmplus, pasmo}) {
        CHECK(hex("incpng equ 1\n incpng \"dot.png\",mask\n db incpng", options) == "000000000000000001");
    }
}

TEST_CASE("objects import and export symbols, and the linker places their sections") {
    for (assembler::engine::AssemblyOptions options : {unnamed, sjasmplus, pasmo}) {
        options.is_object_output = true;
        const std::array objects{
            assemble_test_source(" extern table\n ld h,high table\nagain call tune\n jr again", options).object,
            assemble_test_source(
                " public table,tune\n section tables,data,align=256\ntable db 9\n section music,bank=3\ntune ret",
                options)
                .object};
        std::map<u32, std::string> placed;
        for (const linker::object::Segment& segment : linker::link_objects(objects).segments)
            placed[to_linear_address(segment.address, segment.bank)] = to_hex(segment.bytes);
        const std::map<u32, std::string> expected{{0x8000, "2681cd00c018fb"}, {0x8100, "09"}, {0x3C000, "c9"}};
        CHECK(placed == expected);
    }
}

TEST_CASE("with --allow-host, a command sees the files saved before it and Lua may write") {
    const TemporaryDirectory directory;
    directory.write("main.asm", three_bytes +
                                    " savebin \"a.bin\",go,3\n shellexec \"mv a.bin b.bin\"\n"
                                    " lua\n local file=io.open('c.txt','w') file:write('hi') file:close()\n endlua\n");
    CHECK(directory.run("wick asm main.asm").status == 1);
    CHECK_FALSE((directory.has_file("a.bin") || directory.has_file("b.bin") || directory.has_file("c.txt")));
    CHECK(directory.run("wick asm --allow-host main.asm").status == 0);
    CHECK(directory.read("b.bin") == Bytes{1, 2, 3});
    CHECK_FALSE(directory.has_file("a.bin"));
    CHECK(directory.read_string("c.txt") == "hi");

    directory.write("main.asm", " shellexec \"false\"\n");
    CHECK(contains(directory.run("wick asm --allow-host main.asm").err, "[shell-command]"));
}

TEST_CASE("appending to a tape from an earlier build gives a warning") {
    const TemporaryDirectory directory;
    directory.write("main.asm", three_bytes + " savetap \"a.tap\",headless,go,1\n");
    CHECK(directory.run("wick asm main.asm").err.empty());
    CHECK(contains(directory.run("wick asm main.asm").err, "[appends]"));
}

TEST_CASE("END starts with its label's bank paged in") {
    const auto [source, bank] =
        GENERATE(table<std::string, int>({{" org $c000,3\ngo: nop\n org $c000,4\n nop\n end go", 3},
                                          {" org $c000,3\ngo: nop\n nop\n org $c000,4\n nop\n end go+1", 3},
                                          {" org $c000\ngo: nop\n org $c000,4\n nop\n end go", no_bank},
                                          {" org $c000,4\n nop\n end $c000", 4}}));
    CHECK(linker::link_objects(assemble_test_source(" device zxspectrum128\n" + source).object).entry_bank == bank);
}

TEST_CASE("line information in a DISP block uses the run address") {
    const auto [source, expected] = GENERATE(table<std::string, std::string>({
        {" org $8000\n nop\n disp $9000\n ld a,1\n db 1\n ent\n ret", "8000+1:2 8004+1:7 9000+2:4 9002+1:5 "},
        {" org $8000\n ds 4\n disp $8001\n ld a,1\n ent", "8000+1:2 8001+2:4 8003+1:2 "},
        {" org $8000\n nop\n disp $8000\n nop\n ret\n ent", "8000+1:4 8000+1:2 8001+1:5 "},
        {" disp $9000\n nop\n ent\n disp $9000\n nop\n ret\n ent", "9000+1:2 9000+1:5 9001+1:6 "},
        {" device zxspectrum128\n page 1\n org $bfff\n disp $c000,3\n nop\n ret\n ent", "3c000+1:5 3c001+1:6 "},
    }));
    std::string lines;
    const linker::object::Program program = linker::link_objects(
        linker::formats::read_elf(linker::formats::write_elf(assemble_test_source(source).object)));
    for (const linker::object::LineSpan& span : program.debug.lines)
        lines += fmt::format("{:x}+{}:{} ", span.start, span.size, span.source.line);
    CHECK(lines == expected);
}
