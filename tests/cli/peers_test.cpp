// Interoperability tests: external tools read wick's files, and wick reads theirs.

#include <algorithm>
#include <set>

#include "linker/formats/prg.hpp"
#include "linker/image.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/cli/commands.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

Bytes make_pattern(std::size_t size, u32 seed) {
    Bytes bytes(size);
    for (u8& byte : bytes) byte = static_cast<u8>((seed = seed * 1103515245 + 12345) >> 16);
    return bytes;
}

linker::object::Segment make_segment(u32 address, Bytes bytes, Bank bank = no_bank) {
    return {address, bank, linker::object::SectionKind::code, static_cast<u32>(bytes.size()), std::move(bytes)};
}

constexpr std::array<u8, 6> banks{1, 3, 4, 6, 7, 0};

constexpr u32 banked_program_end = 0x8000 + 6 * 21;

/// Returns a program that copies the first and last byte of each of `banks` to the screen, and then loops.
linker::object::Program make_banked_program() {
    linker::object::Program program{.entry = 0x8000};
    Bytes code;
    u8 to = 0;
    for (const u8 bank : banks) {
        program.segments.push_back(make_segment(0xC000, make_pattern(0x4000, bank), static_cast<Bank>(bank)));
        // di : ld a,16+bank : ld bc,$7FFD : out (c),a : ld a,($C000) : ld ($40nn),a : ld a,($FFFF) : ld ($40nn),a : nop
        const std::string step =
            fmt::format("f3 3e{:02x} 01fd7f ed79 3a00c0 32{:02x}40 3affff 32{:02x}40 00", 16 + bank, to, to + 1);
        append(code, from_hex(step).value_or(Bytes()));
        to += 2;
    }
    code.insert(code.end(), {0x18, 0xFE});
    program.segments.push_back(make_segment(0x8000, code));
    return program;
}

TEST_CASE("Fuse loads a 128K tape with banks and a screen") {
    if (!has_fuse()) return;
    const TemporaryDirectory scratch;
    Bytes expected = make_pattern(6912, 99);
    const Path file = scratch / GENERATE("a.tap", "a.tzx", "a.sna", "a.z80", "a.szx");
    write_file(file, linker::write_image(make_banked_program(), file, {.screen = expected}));
    std::size_t offset = 0;
    for (const u8 bank : banks) {
        expected[offset++] = make_pattern(0x4000, bank).front();
        expected[offset++] = make_pattern(0x4000, bank).back();
    }
    CHECK((run_in_fuse({.model = Model::spectrum128, .file = file, .until = banked_program_end}).memory == expected));
    CHECK(contains(run_successfully(scratch, fmt::format("wick run {} --until {} --peek 0x4000:64 --json",
                                                         quote_for_shell(file), banked_program_end)),
                   to_hex(ByteView(expected).first(64))));
}

TEST_CASE("the tape loader loads code at any address") {
    if (!has_fuse()) return;
    using Range = std::pair<u32, u32>;
    const auto [start, end] = GENERATE(Range{0x4000, 0x5B00}, Range{0x5B00, 0x5C00}, Range{23552, 24100},
                                       Range{23755, 0x10000}, Range{23999, 0x8100}, Range{24000, 0x10000},
                                       Range{0x5B00, 0x10000}, Range{0x4000, 0xFF00}, Range{0xFFF0, 0x10000});
    INFO(start << " to " << end);
    const TemporaryDirectory scratch;
    const Bytes bytes = make_pattern(end - start, start);
    const u32 entry = end - 2;
    write_file(scratch / "a.tap",
               linker::write_image({.segments = {make_segment(start, bytes)}, .entry = entry}, "a.tap"));
    // The first 8 KiB are compared on arrival at the entry point, because they include the system variables, which
    // change once the program runs.
    const u32 size = std::min<u32>(end - start, 0x2000);
    const Bytes expected(bytes.begin(), bytes.begin() + size);
    CHECK((run_in_fuse({.file = scratch / "a.tap", .until = entry, .peek_address = start, .peek_size = size}).memory ==
           expected));
    CHECK(contains(
        run_successfully(scratch, fmt::format("wick run a.tap --until {} --peek {}:{} --json", entry, start, size)),
        to_hex(expected)));
}

TEST_CASE("TR-DOS boots a disk with banks and a screen") {
    const std::optional<Path> rom = get_optional_path("WICK_PENTAGON");
    if (!rom || !has_program("fuse")) return;
    const TemporaryDirectory scratch;
    const Bytes roms = read_file(*rom), screen = make_pattern(6912, 99);
    REQUIRE(roms.size() == 3 * 0x4000);
    for (u32 i = 0; i < 3; ++i) scratch.write(std::to_string(i), ByteView(roms).subspan(i * 0x4000, 0x4000));
    scratch.write("a.trd", linker::write_image(make_banked_program(), "a.trd", {.screen = screen}));

    Bytes expected;
    for (const u8 bank : banks)
        expected.insert(expected.end(), {make_pattern(0x4000, bank).front(), make_pattern(0x4000, bank).back()});
    expected.push_back(screen[expected.size()]);
    std::string script = fmt::format("break {}\ncommands 1\n", banked_program_end), printed;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        script += fmt::format("print [{}]\n", 0x4000 + i);
        printed += fmt::format("0x{:x}\n", expected[i]);
    }
    script += "exit 0\nend";
    // Inject keys through LAST_K: cursor up to the last menu item (TR-DOS) and Enter, then RUN and Enter.
    int breakpoint = 1;
    for (const auto& [frame, key] : {std::pair{120, 11}, {130, 13}, {290, 247}, {300, 13}}) {
        script += fmt::format(
            "\nbreak time 1000 if spectrum:frames == {}\ncommands {}\nset 23560 {}\nset 23611 ([23611] | "
            "32)\ncontinue\nend",
            frame, ++breakpoint, key);
    }
    scratch.write("script", script);
    CHECK(
        contains(run_successfully(
                     scratch,
                     "HOME=. timeout -k 1 60 fuse --no-sound --speed 1000000 --machine pentagon --rom-pentagon-0 0 "
                     "--rom-pentagon-1 1 --rom-pentagon-2 2 --no-auto-load --debugger-command \"$(cat script)\" a.trd"),
                 printed));
}

TEST_CASE("fuse-utils read wick's tapes, and wick theirs") {
    if (!has_program("tzxlist") || !has_program("tapeconv")) return;
    const TemporaryDirectory scratch;
    for (const char* name : {"a.tap", "a.tzx"}) scratch.write(name, linker::write_image(make_banked_program(), name));
    const std::string listing = run_successfully(scratch, "tzxlist a.tzx");
    CHECK(contains(listing, "Program: \"a         \" LINE 10"));
    CHECK(contains(listing, "CODE  49152, 16384"));
    CHECK(!contains(listing, "FAIL"));
    run_successfully(scratch, "tapeconv a.tzx b.tap && cmp a.tap b.tap && tapeconv a.tap b.tzx");
    CHECK((std::get<linker::object::Tape>(linker::open_image(scratch / "b.tzx").medium).blocks ==
           linker::loaders::make_tape(make_banked_program(), "a").blocks));
}

TEST_CASE("snapconv converts between wick's snapshots without loss") {
    if (!has_program("snapconv")) return;
    const TemporaryDirectory scratch;
    linker::object::Program program = make_banked_program();
    program.model = GENERATE(Model::spectrum48, Model::spectrum128, Model::plus3, Model::pentagon);
    if (program.model == Model::spectrum48) program.segments = {make_segment(0x8000, make_pattern(0x8000, 1))};
    const linker::object::Snapshot original = linker::loaders::make_snapshot(program);
    for (const auto& [from, to] :
         {std::pair{"a.szx", "b.z80"}, {"a.z80", "b.szx"}, {"a.sna", "c.szx"}, {"a.szx", "b.sna"}}) {
        INFO(to_name(original.model) << ' ' << from << " to " << to);
        scratch.write(from, linker::write_image(program, from));
        run_successfully(scratch, fmt::format("snapconv {} {}", from, to));
        linker::object::Snapshot read = std::get<linker::object::Snapshot>(linker::open_image(scratch / to).medium);
        CHECK(std::array{read.pc, read.sp, read.bc, read.iy, read.hl2} ==
              std::array{original.pc, original.sp, original.bc, original.iy, original.hl2});
        CHECK(std::array<int, 4>{read.i, read.border, read.port_7ffd, read.iff1} ==
              std::array<int, 4>{original.i, original.border, original.port_7ffd, original.iff1});
        if (linker::find_format(from) != linker::Format::sna && linker::find_format(to) != linker::Format::sna)
            CHECK(read.model == original.model);
        std::fill_n(&read.ram[read.get_ram_index(read.sp - 2)], 2, 0);  // where a 48K .sna keeps PC
        CHECK((read.ram == original.ram));
    }
}

TEST_CASE("mtools and hmsa read wick's floppies, and wick theirs") {
    if (!has_program("mcopy") || !has_program("hmsa")) return;
    const TemporaryDirectory scratch;
    scratch.write("in/BIG.BIN", make_pattern(200'000, 1));
    scratch.write("in/EMPTY", "");
    for (u32 i = 0; i < 40; ++i) scratch.write(fmt::format("in/DIR/SUB/F{}.DAT", i), make_pattern(i * 100, i));
    const std::string geometry =
        GENERATE("", "--sides 1 --sectors 10 --tracks 81", "--sectors 11 --tracks 82 --boot in/DIR/SUB/F4.DAT");
    run_successfully(scratch, "wick disk -o a.st -o b.msa in/. " + geometry);
    run_successfully(scratch, "mkdir out && mcopy -s -i a.st '::*' out && diff -r in out");
    // hmsa's exit status is unreliable, so the test compares its output files.
    run_successfully(
        scratch,
        "hmsa b.msa; cmp a.st b.st && hmsa a.st; cmp a.msa b.msa && wick disk --extract a.msa -o unpacked && "
        "diff -r in unpacked");
    run_successfully(
        scratch,
        "mformat -C -f 720 -v LABEL -i dos.st :: && mcopy -i dos.st in/BIG.BIN '::a long name' && mcopy -s -i "
        "dos.st in/* :: && "
        "mdel -i dos.st '::a long name' && wick disk --extract dos.st -o from-dos && diff -r in from-dos");
}

TEST_CASE("Hatari starts an AUTO disk and a boot sector, and loads wick's symbols") {
    const std::optional<Path> tos = get_optional_path("WICK_TOS");
    if (!tos || !has_program("hatari")) return;
    const TemporaryDirectory scratch;
    scratch.write("boot.s", "go: move.l magic(pc),d7\n.stay: bra.s .stay\nmagic: dc.b \"WICK\"\n");
    scratch.write("auto.s", R"(
        clr.w -(sp)
        pea name
        move.w #$3d,-(sp)
        trap #1
        move.w d0,d6
        move.l #$00000002,-(sp)
        move.w d6,(sp)
        move.l #-4,-(sp)
        move.w #$42,-(sp)
        trap #1
        pea word
        move.l #4,-(sp)
        move.w d6,-(sp)
        move.w #$3f,-(sp)
        trap #1
        move.l word,d7
stay:   bra.s stay
        data
name:   dc.b "\DATA\LAST.BIN",0
        bss
word:   ds.l 1
)");
    const std::string disk = GENERATE("auto.st", "auto.msa", "boot.st");
    scratch.write("data/last.bin", std::string(700'000, ' ') + "WICK");
    run_successfully(scratch,
                     "wick asm auto.s -o auto.prg --sym auto.sym && wick disk -o auto.st --auto auto.prg data && "
                     "wick disk -o auto.msa --auto auto.prg data --sectors 10 --tracks 82 && "
                     "wick asm boot.s -o boot.bin && wick disk -o boot.st --boot boot.bin");
    scratch.write("go.ini", "b d7=$5749434b :once :trace :quiet :file hit.ini\n");
    scratch.write("hit.ini", "symbols auto.sym TEXT\ne (word)\nsavebin reached 0 2\nquit 0\n");
    const std::string log = run_successfully(
        scratch,
        fmt::format(
            "HOME=$PWD timeout 120 hatari --machine st --sound off --fast-forward on --fastfdc on --confirm-quit off "
            "--alert-level fatal --disable-video on --tos {} --parse go.ini --run-vbls 3000 --disk-a {} 2>&1",
            quote_for_shell(std::filesystem::absolute(*tos)), disk));
    INFO(log);
    CHECK(scratch.has_file("reached"));
    if (disk != "boot.st") CHECK(contains(log, "$5749434b (hex)"));
    CHECK(contains(run_successfully(scratch, "wick run --frames 20 --json " + disk), std::to_string(0x5749434B)));
}

constexpr std::string_view main_source =
    " xdef _start\n xref part,value\n_start: bsr.w part\n move.l #value+2,d0\n"
    " move.l own(pc),d1\n rts\n data\nown: dc.l part\n";
constexpr std::string_view gnu_part =
    " .globl part,value\n .text\npart: jsr _start\n rts\n .data\nvalue: .long value\n";

TEST_CASE("wick and GNU ld link each other's 68000 objects to the same bytes") {
    if (!has_program("m68k-linux-gnu-ld")) return;
    const TemporaryDirectory scratch;
    scratch.write("main.s", main_source);
    scratch.write("part.s", gnu_part);
    scratch.write("spare.s", " .globl spare\nspare: jmp missing\n");
    scratch.write("script", "SECTIONS { . = 0x1000; .text : { *(.text) } .data : { *(.data) } }");
    run_successfully(
        scratch,
        "wick asm -c main.s -o main.o && m68k-linux-gnu-as -m68000 -g part.s -o a_part_with_a_long_name.o && "
        "m68k-linux-gnu-as spare.s -o spare.o && m68k-linux-gnu-ar rcs lib.a spare.o a_part*.o && "
        "m68k-linux-gnu-ld -T script main.o lib.a -o gnu.elf && m68k-linux-gnu-objcopy -O binary gnu.elf gnu.bin && "
        "wick link lib.a main.o --origin 0x1000 -o wick.bin && cmp gnu.bin wick.bin");
    CHECK(run_successfully(scratch, "m68k-linux-gnu-readelf -a main.o 2>&1 >/dev/null; m68k-linux-gnu-nm main.o") ==
          "00000000 T _start\n00000000 d own\n         U part\n         U value\n");
    run_successfully(
        scratch,
        "m68k-linux-gnu-strip --strip-unneeded main.o && wick link main.o lib.a --origin 0x1000 -o again.bin && "
        "cmp gnu.bin again.bin");
}

TEST_CASE("common symbols of GNU objects share the largest space") {
    if (!has_program("m68k-linux-gnu-as")) return;
    const TemporaryDirectory scratch;
    scratch.write("a.s", " .comm shared,4\n jmp shared\n");
    scratch.write("b.s", " .comm shared,40\n jmp shared\n");
    run_successfully(
        scratch,
        "m68k-linux-gnu-as -m68000 a.s -o a.o && m68k-linux-gnu-as -m68000 b.s -o b.o && wick link a.o b.o -o a.prg");
    const linker::object::Program program = linker::formats::read_prg(scratch.read("a.prg"));
    CHECK(to_hex(program.segments[0].bytes) == "4ef90000000e00004ef90000000e");
    CHECK(program.segments[2].size == 40);
}

TEST_CASE("vasm's objects link to the same program as wick's") {
    if (!has_optional_program("vasmm68k_mot")) return;
    const TemporaryDirectory scratch;
    scratch.write("main.s", main_source);
    scratch.write("part.s", " xdef part,value\n xref _start\npart: jsr _start\n rts\n data\nvalue: dc.l value\n");
    run_successfully(
        scratch,
        "for f in main part; do wick asm -c $f.s -o $f.o && vasmm68k_mot -quiet -Felf -no-opt -dwarf=3 $f.s -o v$f.o; "
        "done && "
        "wick link main.o part.o -o a.prg && wick link vmain.o part.o -o b.prg && wick link main.o vpart.o -o c.prg && "
        "cmp a.prg b.prg && cmp a.prg c.prg");
}

TEST_CASE("readelf names the relocations of a Z80 object") {
    if (!has_program("m68k-linux-gnu-readelf")) return;
    const TemporaryDirectory scratch;
    scratch.write("a.asm", " xref far\n call far\n jr far\n ld a,low far\n ld a,high far\n ld a,far\n");
    CHECK(run_successfully(scratch,
                           "wick asm -c a.asm -o a.o && m68k-linux-gnu-readelf -hr a.o 2>&1 | grep -Eo 'Zilog "
                           "Z80|R_Z80\\w*|Warning|Error' | xargs") ==
          "Zilog Z80 R_Z80_16 R_Z80_8_PCREL R_Z80_BYTE0 R_Z80_BYTE1 R_Z80_8\n");
}

TEST_CASE("an object's file symbol comes before its other local symbols") {
    if (!has_program("m68k-linux-gnu-readelf")) return;
    const TemporaryDirectory scratch;
    scratch.write("a.s", "here: jmp here\n");
    CHECK(run_successfully(
              scratch, "wick asm -c a.s -o a.o && m68k-linux-gnu-readelf -s a.o | grep -Eo 'FILE|SECTION' | uniq") ==
          "FILE\nSECTION\n");
}

/// Returns the data that DeZog reads from the SLD `file`: each symbol's page and value, and each instruction's line,
/// page, address and scope.
std::set<std::string> parse_sld_records(std::string_view file) {
    std::set<std::string> records;
    std::string scope;
    for (const std::string_view line : split(file, '\n')) {
        const std::vector<std::string_view> fields = split(line, '|');
        if (fields.size() < 8) continue;
        const std::string position =
            fmt::format("{} {} {} {}", fields[0], split(fields[1], ':')[0], fields[4], fields[5]);
        if (fields[6] == "Z") records.emplace(fields[7]);
        if (fields[6] == "T") records.insert(fmt::format("{} in {}", position, scope));
        if (fields[6] != "L") continue;
        const std::vector<std::string_view> name = split(fields[7], ',');
        if (name[1].empty()) continue;
        scope = fmt::format("{}/{}", name[0], name[1]);
        records.insert(fmt::format("{} is {}.{}", position, scope, name[2]));
    }
    return records;
}

constexpr std::string_view sld_source = R"( device zxspectrum128
size    equ 5

        org $8000
start:  ld a,1 : ld b,2
.loop:  djnz .loop
        module sound
play:   nop
.next:  jr .next
        module inner
stop:   ret
        endmodule
        endmodule
        org $c100,5
five:   nop
        org $c000,3
three:  nop
)";

TEST_CASE("an SLD file records each instruction's scope and each symbol's page") {
    const TemporaryDirectory scratch;
    scratch.write("a.asm", sld_source);
    const std::set<std::string> records =
        parse_sld_records(run_successfully(scratch, "wick asm a.asm -o a.tap --sld a.sld && cat a.sld"));
    for (const char* record :
         {"a.asm 2 -1 5 is /size.", "a.asm 6 2 32772 in /start", "a.asm 9 2 32775 is sound/play.next",
          "a.asm 11 2 32777 in sound.inner/stop", "a.asm 15 5 49408 in /five"}) {
        INFO(record);
        CHECK(records.contains(record));
    }
}

TEST_CASE("an SLD file has the same DeZog data as sjasmplus's") {
    if (!has_optional_program("sjasmplus")) return;
    const TemporaryDirectory scratch;
    scratch.write("a.asm", sld_source);
    run_successfully(scratch, "wick asm a.asm -o a.tap --sld a.sld && sjasmplus --sld=b.sld a.asm");
    CHECK(parse_sld_records(scratch.read_string("a.sld")) == parse_sld_records(scratch.read_string("b.sld")));
}

TEST_CASE("make and ninja agree that a depfile with special characters in its paths is up to date") {
    const std::string tool = GENERATE("make", "ninja");
    if (!has_program(tool)) return;
    const TemporaryDirectory scratch;
    scratch.write("Demo [WIP]/a.inc", " nop\n");
    scratch.write("100%/b.inc", " nop\n");
    scratch.write("a.asm", " include \"Demo [WIP]/a.inc\"\n include \"100%/b.inc\"\n");
    const std::string command = "wick asm a.asm -o a.bin --depfile a.d && echo >> builds";
    scratch.write("Makefile", "a.bin: a.asm\n\t" + command + "\n-include a.d\n");
    scratch.write("build.ninja", "rule asm\n  command = " + command + "\n  depfile = a.d\nbuild a.bin: asm a.asm\n");
    run_successfully(scratch, fmt::format("touch -d '1 hour ago' a.asm */*.inc && {0} && {0}", tool));
    CHECK(scratch.read_string("builds").size() == 1);
    run_successfully(scratch, "touch -d '1 hour' Demo*/a.inc && " + tool);
    CHECK(scratch.read_string("builds").size() == 2);
}

TEST_CASE("a tape without a loader is identical to pasmo's") {
    if (!has_program("pasmo")) return;
    const TemporaryDirectory scratch;
    scratch.write("a.asm", GENERATE(" org 40005\n db 3\n ds 3\n org 30000\n db 1,2\n end 30001\n", " ret\n"));
    run_successfully(scratch,
                     "mkdir out && pasmo --tap a.asm out/longer.tap && mv out/longer.tap theirs && "
                     "wick asm --dialect pasmo a.asm --no-loader -o out/longer.tap && cmp theirs out/longer.tap");
}

}  // namespace
}  // namespace wick::test
