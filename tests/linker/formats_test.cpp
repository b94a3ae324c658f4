// Checks the readers and writers against examples from the format specifications, and against corrupt files.

#include <algorithm>

#include "linker/formats/ar.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/msa.hpp"
#include "linker/formats/prg.hpp"
#include "linker/formats/sna.hpp"
#include "linker/formats/st.hpp"
#include "linker/formats/sym.hpp"
#include "linker/formats/szx.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/trd.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/formats/z80.hpp"
#include "linker/link.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/linker/matching.hpp"
#include "tests/linker/random_inputs.hpp"

namespace wick::test {
namespace {

TEST_CASE("a tape file has the bytes that the TAP specification gives for SAVE \"ROM\" CODE 0,2") {
    linker::object::Tape tape;
    linker::formats::add_tape_file(tape, {.name = "ROM"}, parse_hex_bytes("f3af"));
    Bytes file = linker::formats::write_tap(tape);
    CHECK(file == parse_hex_bytes("1300 00 03 524f4d20202020202020 0200 0000 0080 f1  0400 ff f3af a3"));
    const linker::object::Tape truncated = linker::formats::read_tap(ByteView(file).first(21));
    CHECK(has_error(get_error_text([&] { linker::formats::check_tape_files(truncated); }), "truncated-file"));
    file[24] ^= 1;
    const linker::object::Tape damaged = linker::formats::read_tap(file);
    CHECK(has_error(get_error_text([&] { linker::formats::check_tape_files(damaged); }), "invalid-tape", "block 2"));
}

TEST_CASE("the TZX reader follows loops, jumps and calls") {
    const auto read_block_flags = [](const std::string& blocks) {
        Bytes flags;
        const std::string error = get_error_text([&] {
            for (const Bytes& block :
                 linker::formats::read_tzx(parse_hex_bytes("5a585461706521 1a 0114" + blocks)).blocks)
                flags.push_back(block[0]);
        });
        return error + to_hex(flags);
    };
    const auto make_data_block = [](int flag) { return fmt::format("10 e803 0100 {:02x}", flag); };
    CHECK(
        read_block_flags(
            "30 02 6869  32 0400 01000141  21 01 67  12 7808 0100  13 01 7808  20 0000  22  2a 00000000  33 01 000000" +
            make_data_block(1) +
            "11 7808 9b02 df02 5703 ae06 970c 08 e803 010000 02  14 5703 ae06 08 0000 010000 03  4b 02000000 ffff") ==
        "010203");
    CHECK(read_block_flags("24 0300" + make_data_block(1) + "25" + make_data_block(2)) == "01010102");
    CHECK(read_block_flags("23 0200" + make_data_block(1) + make_data_block(2)) == "02");
    CHECK(read_block_flags("26 0200 0500 0300" + make_data_block(1) + "23 0500" + make_data_block(2) + "27" +
                           make_data_block(3) + "27") == "030201");
    CHECK(read_block_flags(make_data_block(1) + "23 ffff") == "0101");
    CHECK(read_block_flags("24 0200  26 0100 0400" + make_data_block(1) + "25  23 0500  24 0300" + make_data_block(2) +
                           "25 27") == "0202020102020201");
    CHECK(has_error(read_block_flags("18 0a000000 0000 000000 01 00000000"), "invalid-tape", "at offset 10:"));
    CHECK(has_error(read_block_flags(make_data_block(1) + "16 04000000"), "unsupported-tape", "at offset 16:"));
}

TEST_CASE("a version 1 .z80 is decompressed") {
    Bytes file = parse_hex_bytes(
        "1234 0000 0000 0080 00ff 3f 05 2b 0000 0000 0000 0000 0000 3a5c 0000 01 01 01  ed00 eded0300 eded02ed");
    for (int run = 0; run < 195; ++run) append(file, parse_hex_bytes("ededfc07"));
    append(file, parse_hex_bytes("eded0507 00eded00"));
    const linker::object::Snapshot snapshot = linker::formats::read_z80(file);
    CHECK(to_hex(snapshot.get_bank(5).first(8)) == "ed00000000eded07");
    CHECK(snapshot.get_bank(0).back() == 7);
    CHECK(std::array<int, 4>{snapshot.af, snapshot.pc, snapshot.r, snapshot.border} ==
          std::array{0x1234, 0x8000, 0x85, 5});

    const std::size_t marker_offset = file.size() - 4;
    CHECK(has_error(get_error_text([&] { linker::formats::read_z80(ByteView(file).first(marker_offset)); }),
                    "truncated-file", fmt::format("at offset {}:", marker_offset)));
    file[marker_offset - 2] = 2;
    CHECK(has_error(get_error_text([&] { linker::formats::read_z80(file); }), "invalid-snapshot",
                    fmt::format("at offset {}:", marker_offset + 1)));
    file[marker_offset - 6] += 3;
    file.insert(file.end() - 4, 9);
    CHECK(has_error(get_error_text([&] { linker::formats::read_z80(file); }), "invalid-snapshot",
                    fmt::format("at offset {}:", marker_offset)));

    std::fill_n(file.begin(), 30, 0x41);
    CHECK(linker::formats::is_z80_snapshot(file));
    CHECK(!linker::formats::is_z80_snapshot(as_bytes("\tld a,1\r\n")));
}

TEST_CASE("a snapshot with an interface's ROM paged in is rejected") {
    const linker::object::Snapshot base_snapshot{.sp = 0x8000};
    const auto get_z80_error = [&](u8 mode, std::size_t offset) {
        Bytes file = linker::formats::write_z80(base_snapshot);
        file[34] = mode;
        file[offset] = 0xFF;
        return get_error_text([&] { linker::formats::read_z80(file); });
    };
    CHECK(has_error(get_z80_error(1, 36), "unsupported-snapshot", "at offset 36: the Interface 1"));
    CHECK(has_error(get_z80_error(3, 59), "unsupported-snapshot", "at offset 59: the MGT"));
    CHECK_THAT(get_z80_error(0, 36) + get_z80_error(1, 59), Catch::Matchers::Equals(""));

    const auto get_szx_error = [&](std::string_view id, std::string_view flags) {
        Bytes file = linker::formats::write_szx(base_snapshot);
        append(file, as_bytes(id));
        append(file, parse_hex_bytes("04000000" + std::string(flags)));
        return get_error_text([&] { linker::formats::read_szx(file); });
    };
    CHECK(has_error(get_szx_error("B128", "05000000"), "unsupported-snapshot", "TR-DOS"));
    CHECK(has_error(get_szx_error("MFCE", "00010000"), "unsupported-snapshot", "Multiface"));
    CHECK(has_error(get_szx_error("IF2R", "00000000"), "unsupported-snapshot", "Interface 2"));
    CHECK_THAT(get_szx_error("B128", "01000000") + get_szx_error("MFCE", "01000000"), Catch::Matchers::Equals(""));
    CHECK(has_error(get_szx_error("RAMP", "00000500"), "invalid-snapshot", "bank 5 is in the file twice"));

    Bytes file = linker::formats::write_sna({.model = Model::spectrum128});
    file[49182] = 1;
    CHECK(has_error(get_error_text([&] { linker::formats::read_sna(file); }), "unsupported-snapshot",
                    "at offset 49182: the TR-DOS"));
}

TEST_CASE("a tape's loader clears the error that the +3's Loader leaves") {
    const linker::object::Tape tape = linker::loaders::make_tape(
        {.segments = {{0x8000, no_bank, linker::object::SectionKind::code, 1, {0xC9}}}, .entry = 0x8000}, "t");
    CHECK(contains(as_text(tape.blocks.at(1)), ":\xF4\xB0\"23610\",\xB0\"255\":"));
}

TEST_CASE("a +3 snapshot's system variables hold both paging ports") {
    const linker::object::Snapshot snapshot = linker::loaders::make_basic_snapshot(Model::plus3);
    CHECK(snapshot.ram[snapshot.get_ram_index(23388)] == snapshot.port_7ffd);
    CHECK(snapshot.ram[snapshot.get_ram_index(23399)] == snapshot.port_1ffd);
}

TEST_CASE("a .szx without its ports is rejected") {
    Bytes file = linker::formats::write_szx({.model = Model::spectrum128, .port_7ffd = 0x13});
    file[as_text(file).find("SPCR")] ^= 1;
    CHECK(has_error(get_error_text([&] { linker::formats::read_szx(file); }), "truncated-file", "SPCR"));
}

TEST_CASE("a TR-DOS file must start at a sector that exists") {
    Bytes file = linker::formats::write_trd({"", {{"a", 'C', 0, 1, Bytes(1)}, {"title"}}});
    file[30] = file[31] = 0xFF;  // an empty file that only displays its name in the catalogue
    CHECK(linker::formats::read_trd(file).files.size() == 2);
    file[14] = 16;
    CHECK(has_error(get_error_text([&] { linker::formats::read_trd(file); }), "invalid-trdos-disk", "at offset 14:"));
}

TEST_CASE("all members of a gzip file are read") {
    Bytes file = linker::formats::compress_bytes(as_bytes("one "), linker::formats::DeflateContainer::gzip);
    append(file, linker::formats::compress_bytes(as_bytes("two"), linker::formats::DeflateContainer::gzip));
    CHECK(as_text(linker::formats::decompress_bytes(file, linker::formats::DeflateContainer::gzip)) == "one two");
    CHECK(has_error(get_error_text([&] {
                        linker::formats::decompress_bytes(ByteView(file).first(file.size() - 1),
                                                          linker::formats::DeflateContainer::gzip);
                    }),
                    "truncated-file", fmt::format("at offset {}:", file.size() - 1)));
    file.resize(512);
    CHECK(as_text(linker::formats::decompress_bytes(file, linker::formats::DeflateContainer::gzip)) == "one two");
}

TEST_CASE("an ELF object's header and alignments are checked") {
    const linker::object::Object object{.sections = {{.name = "a", .size = 2, .bytes = Bytes(2)}}};
    const auto get_error = [&](std::size_t offset, u8 value) {
        Bytes file = linker::formats::write_elf(object);
        file.at(offset) = value;
        return get_error_text([&] { linker::formats::read_elf(file); });
    };
    CHECK(has_error(get_error(5, 3), "invalid-elf-object", "at offset 5:"));
    CHECK(has_error(get_error(6, 2), "unsupported-elf-object", "at offset 6:"));
    CHECK(has_error(get_error(36, 5), "unsupported-elf-object", "at offset 36:"));
    CHECK(has_error(get_error(load_le32(&linker::formats::write_elf(object)[32]) + 40 + 32, 6), "invalid-elf-object",
                    "aligned to 6"));
}

TEST_CASE("a Z80 object's relocation of a low word is read") {
    Bytes file =
        linker::formats::write_elf({.sections = {{.name = "a",
                                                  .size = 2,
                                                  .bytes = Bytes(2),
                                                  .fixups = {{0, 0, 0x1234, linker::object::FixupKind::absolute16}}}}});
    const std::size_t type = as_text(file).find(as_text(parse_hex_bytes("04 010000 34120000")));
    file.at(type) = 11;
    CHECK(to_hex(linker::link_objects(linker::formats::read_elf(file)).segments.at(0).bytes) == "3492");
    file.at(type) = 5;
    CHECK(has_error(get_error_text([&] { linker::formats::read_elf(file); }), "unsupported-elf-object",
                    "relocation type 5"));
}

TEST_CASE("register, library and GNU entries in a DRI symbol table are ignored") {
    const auto count_symbols = [](const std::string& reserved, const std::string& symbol_format,
                                  const std::string& type) {
        const std::string text = "203a001a 4efb08fa" + std::string(88, '0') + symbol_format;
        return linker::formats::read_prg(parse_hex_bytes("601a 00000038 00000000 00000000 0000000e" + reserved +
                                                         "00000000 0000" + text + "6400000000000000" + type +
                                                         "00000002 00000000"))
            .debug.symbols.size();
    };
    CHECK(count_symbols("00000000", "00000000", "c000") == 1);
    CHECK(count_symbols("00000000", "00000000", "d000") == 0);  // a register
    CHECK(count_symbols("00000000", "00000000", "02c0") == 0);  // a library
    CHECK(count_symbols("4d694e54", "00000001", "8200") == 1);
    CHECK(count_symbols("4d694e54", "00000000", "8200") == 0);
    CHECK(count_symbols("454c4628", "00000000", "8200") == 0);
}

TEST_CASE("a file system is read with the geometry in its boot sector") {
    const linker::formats::DiskFile file{"A.BIN", RandomInputGenerator(1).make_bytes(90'000)};
    // The file system uses 9 sectors of side 0, but the image has two sides and may have more sectors.
    const linker::object::Floppy single_sided = linker::formats::make_floppy({&file, 1}, {.sides = 1});
    linker::object::Floppy padded_image{2, 82, GENERATE(9U, 10U)};
    for (std::size_t track = 0; track < padded_image.tracks; ++track) {
        if (track < 80) append(padded_image.bytes, ByteView(single_sided.bytes).subspan(track * 9 * 512, 9 * 512));
        padded_image.bytes.resize((track + 1) * 2 * padded_image.sectors * 512, 0xE5);
    }
    for (const linker::object::Floppy& read : {linker::formats::read_st(padded_image.bytes),
                                               linker::formats::read_msa(linker::formats::write_msa(padded_image))}) {
        CHECK((linker::formats::read_floppy_files(read).at(0).bytes == file.bytes));
    }

    linker::object::Floppy one_side = linker::formats::make_floppy({&file, 1});
    one_side.sides = 1;
    one_side.bytes.resize(80 * 9 * 512);
    CHECK(has_error(get_error_text([&] { linker::formats::read_floppy_files(one_side); }), "invalid-file-system",
                    "at offset 24:"));
}

TEST_CASE("DRI symbols may be relative to their own segment or to the text segment") {
    const auto read_symbol_address = [](const std::string& value) {
        const linker::object::Program program = linker::formats::read_prg(parse_hex_bytes(
            "601a 00000002 00000002 00000000 0000000e 00000000 00000000 0000 4e75 0001 6400000000000000 8400" + value +
            "00000000"));
        return program.debug.symbols.at(0).value;
    };
    CHECK(read_symbol_address("00000000") == 2);
    CHECK(read_symbol_address("00000002") == 2);
}

TEST_CASE("the symbol files of other tools are read") {
    const linker::formats::SymbolFile file =
        linker::formats::read_sym("go: EQU 0x00008000\r\nloop\t\tEQU 0A003H\n# heading\n00000012 d table\n", "a.sym");
    CHECK(format_debug_info(file.debug) ==
          "\ngo 0 32768 -1 -1 false 0:0\nloop 0 40963 -1 -1 false 0:0\ntable 0 18 -1 1 false 0:0");
    CHECK(has_error(get_error_text([] { linker::formats::read_sym("\n;wick code 80zz 1 0 1\n", "a.sym"); }),
                    "invalid-symbol-file", "a.sym:2:"));
}

TEST_CASE("a floppy rejects oversized contents and invalid names") {
    const auto get_error = [](const std::vector<linker::formats::DiskFile>& files,
                              const linker::formats::FloppyOptions& options = {}) {
        return get_error_text([&] { linker::formats::make_floppy(files, options); });
    };
    // The capacity is 1,440 sectors minus the boot sector, two FATs of 5 sectors and a root directory of 7.
    CHECK(get_error({{"FULL", Bytes(1422 * 512)}}).empty());
    CHECK(has_error(get_error({{"FULL", Bytes(1422 * 512 + 1025)}}), "disk-full", "by 2048 bytes"));
    for (const char* name : {"ninechars.prg", "a.four", "a.b.c", "a b", ".x", "\xE2\x82\xAC", "toolongdir/a"}) {
        CHECK(has_error(get_error({{name}}), "invalid-disk-file-name"));
    }
    CHECK(has_error(get_error({{"a.prg"}, {"A.PRG"}}), "invalid-disk-file-name", "'a.prg' and 'A.PRG'"));
    CHECK(has_error(get_error({{"a"}, {"A/b"}}), "invalid-disk-file-name", "'a' and 'A'"));
    CHECK(has_error(get_error({}, {.boot = Bytes(483)}), "invalid-boot-code", " 3 bytes"));
}

TEST_CASE("a cluster loop is rejected, and path separators in a file name are replaced") {
    const linker::formats::DiskFile file{"A.BIN", Bytes(3000)};
    linker::object::Floppy floppy = linker::formats::make_floppy({&file, 1});
    constexpr std::size_t second_fat = 6 * 512, root = 11 * 512;
    std::ranges::copy(as_bytes("../../x    "), &floppy.bytes[root]);
    CHECK(linker::formats::read_floppy_files(floppy).at(0).path == ".._.._x");
    floppy.bytes[second_fat + 3] = 2;
    CHECK(has_error(get_error_text([&] { linker::formats::read_floppy_files(floppy); }), "invalid-file-system",
                    "at offset 3075:"));
}

TEST_CASE("long member names are read from GNU and BSD archives") {
    const std::string file = "!<arch>\n" + make_archive_member("//", "a_rather_long_name.o/\n") +
                             make_archive_member("/0", "abc") + make_archive_member("#1/5", "bsd.oxy");
    const std::vector<linker::formats::ArchiveMember> members = linker::formats::read_ar(as_bytes(file));
    REQUIRE(members.size() == 2);
    CHECK(members[0].name == "a_rather_long_name.o");
    CHECK(members[1].name == "bsd.o");
    CHECK(as_text(members[1].bytes) == "xy");
    CHECK(has_error(get_error_text([&] { linker::formats::read_ar(as_bytes(file).first(file.size() - 3)); }),
                    "truncated-file"));
}

TEST_CASE("a program that no loader can load is rejected") {
    const auto program = [](u32 address, u32 size) {
        return linker::object::Program{
            .segments = {{address, no_bank, linker::object::SectionKind::code, size, Bytes(size, 1)}},
            .entry = address};
    };
    CHECK(has_error(get_error_text([&] { linker::loaders::make_tape(program(0x3FFF, 2), "t"); }), "unloadable-program",
                    "$3FFF"));
    CHECK(has_error(get_error_text([&] { linker::loaders::make_tape(program(0x4000, 0xC000), "t"); }),
                    "loader-memory-conflict"));
    CHECK(has_error(get_error_text([&] { linker::loaders::make_tape(program(0x8000, 1), "t", Bytes(6144)); }),
                    "invalid-loading-screen"));
    CHECK(has_error(get_error_text([&] { linker::loaders::make_trdos_disk(program(24000, 1), "t"); }),
                    "loader-memory-conflict"));
    CHECK(linker::loaders::make_snapshot(program(0x4000, 0xC000)).get_bank(5)[0x1C3D] == 1);
}

}  // namespace
}  // namespace wick::test
