// Property tests on seeded random inputs: each format round-trips, and corrupt files fail with an offset.

#include <algorithm>

#include "linker/formats/ar.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/msa.hpp"
#include "linker/formats/prg.hpp"
#include "linker/formats/scl.hpp"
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
#include "tests/linker/random_inputs.hpp"

namespace wick::test {
namespace {

std::string format_snapshot_state(const linker::object::Snapshot& s) {
    return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {:x}", to_name(s.model),
                       s.af, s.bc, s.de, s.hl, s.af2, s.bc2, s.de2, s.hl2, s.ix, s.iy, s.sp, s.pc, s.i, s.r,
                       s.interrupt_mode, s.iff1, s.iff2, s.border, s.port_7ffd, s.port_1ffd,
                       to_hex(s.ay) + std::to_string(s.ay_selected), s.frame_cycle,
                       linker::formats::compute_crc32(s.ram));
}

Bytes make_archive(std::span<const linker::formats::DiskFile> members, bool is_bsd) {
    std::string names, bodies;
    for (const linker::formats::DiskFile& member : members) {
        const std::string body(as_text(member.bytes));
        if (member.path.size() < 16) {
            bodies += make_archive_member(is_bsd ? member.path : member.path + '/', body);
        } else if (is_bsd) {
            bodies += make_archive_member(fmt::format("#1/{}", member.path.size()), member.path + body);
        } else {
            bodies += make_archive_member(fmt::format("/{}", names.size()), body);
            names += member.path + "/\n";
        }
    }
    const std::string tables = is_bsd ? make_archive_member("__.SYMDEF", "index")
                                      : make_archive_member("__.LIBDEP/", "-lm") + make_archive_member("//", names);
    return to_bytes("!<arch>\n" + tables + bodies);
}

TEST_CASE("tapes and TR-DOS disks read back as written") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U));
    const linker::object::Tape tape = generator.make_random_tape();
    CHECK(linker::formats::read_tap(linker::formats::write_tap(tape)).blocks == tape.blocks);
    CHECK(linker::formats::read_tzx(linker::formats::write_tzx(tape)).blocks == tape.blocks);

    const linker::formats::TrdosDisk disk = generator.make_random_trdos_disk(),
                                     read = linker::formats::read_trd(linker::formats::write_trd(disk));
    CHECK(read.label == disk.label);
    const auto get_fields = [](const linker::formats::TrdosFile& f) {
        return std::tie(f.name, f.type, f.start, f.length, f.bytes);
    };
    CHECK(std::ranges::equal(read.files, disk.files, {}, get_fields, get_fields));
}

TEST_CASE("a Hobeta file is a catalogue entry, its checksum and whole sectors") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U));
    for (const linker::formats::TrdosFile& file : generator.make_random_trdos_disk().files) {
        const Bytes hobeta = linker::formats::write_hobeta(file), disk = linker::formats::write_trd({"", {file}});
        CHECK(std::ranges::equal(ByteView(hobeta).first(13), ByteView(disk).first(13)));
        CHECK(load_le16(&hobeta[13]) == file.bytes.size());
        const u32 sum = std::ranges::fold_left(ByteView(hobeta).first(15), 0U, std::plus());
        CHECK(load_le16(&hobeta[15]) == (105 + 257 * sum) % 0x10000);
        CHECK(std::ranges::equal(ByteView(hobeta).subspan(17), file.bytes));
    }
}

TEST_CASE("archive members read back as written, with names of any length") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U));
    const std::vector<linker::formats::DiskFile> members = generator.make_archive_members();
    for (const bool is_bsd : {false, true}) {
        const Bytes file = make_archive(members, is_bsd);
        CHECK(std::ranges::equal(linker::formats::read_ar(file), members,
                                 [](const linker::formats::ArchiveMember& a, const linker::formats::DiskFile& b) {
                                     return a.name == b.path && std::ranges::equal(a.bytes, b.bytes);
                                 }));
    }
}

TEST_CASE("snapshots read back as written") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U));
    for (const Model model : {Model::spectrum48, Model::spectrum128, Model::plus3, Model::pentagon}) {
        linker::object::Snapshot snapshot = generator.make_random_snapshot(model);
        CHECK(format_snapshot_state(linker::formats::read_szx(linker::formats::write_szx(snapshot))) ==
              format_snapshot_state(snapshot));
        snapshot.halted = true;
        CHECK(linker::formats::read_szx(linker::formats::write_szx(snapshot)).halted);
        CHECK(format_snapshot_state(linker::formats::read_z80(linker::formats::write_z80(snapshot))) ==
              format_snapshot_state(snapshot));

        // A .sna has only two models, stores no AY state or cycle counter, and on a 48K keeps PC on the stack.
        const linker::object::Snapshot read = linker::formats::read_sna(linker::formats::write_sna(snapshot));
        snapshot.model = std::min(model, Model::spectrum128);
        snapshot.frame_cycle = snapshot.ay_selected = snapshot.port_1ffd = 0;
        snapshot.ay = {};
        for (u16 i = 0; i < 2 && model == Model::spectrum48; ++i) {
            snapshot.ram[snapshot.get_ram_index(static_cast<u16>(snapshot.sp - 2 + i))] =
                static_cast<u8>(snapshot.pc >> 8 * i);
        }
        CHECK(format_snapshot_state(read) == format_snapshot_state(snapshot));
    }
}

TEST_CASE("floppies of every geometry read back as written") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U, 5U, 6U));
    const linker::formats::FloppyOptions geometry{1 + generator.next_below(2), 80 + generator.next_below(3),
                                                  9 + generator.next_below(3),
                                                  generator.make_bytes(generator.next_below(2) * 480)};
    const std::vector<linker::formats::DiskFile> files = generator.make_disk_files();
    const linker::object::Floppy floppy = linker::formats::make_floppy(files, geometry);
    for (const linker::object::Floppy& read :
         {linker::formats::read_st(floppy.bytes), linker::formats::read_msa(linker::formats::write_msa(floppy))}) {
        CHECK((read.bytes == floppy.bytes));
        CHECK(std::array{read.sides, read.tracks, read.sectors} ==
              std::array{geometry.sides, geometry.tracks, geometry.sectors});
    }
    CHECK(linker::formats::is_bootable(floppy) == !geometry.boot.empty());
    CHECK(std::ranges::equal(linker::formats::read_floppy_files(floppy), files,
                             [](const linker::formats::DiskFile& a, const linker::formats::DiskFile& b) {
                                 return a.path == b.path && a.bytes == b.bytes;
                             }));
    CHECK((linker::formats::decompress_bytes(
               linker::formats::compress_bytes(floppy.bytes, linker::formats::DeflateContainer::gzip),
               linker::formats::DeflateContainer::gzip) == floppy.bytes));
}

TEST_CASE("objects, programs and symbol files read back as written") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U));
    for (const Cpu cpu : {Cpu::z80, Cpu::m68000}) {
        linker::object::Object object = generator.make_object(cpu);
        if (cpu == Cpu::z80) object.sections[1].placement.bank = 3;
        const linker::object::Program direct = linker::link_objects(object),
                                      stored = linker::link_objects(
                                          linker::formats::read_elf(linker::formats::write_elf(object)));
        CHECK(std::ranges::equal(stored.segments, direct.segments, {}, &linker::object::Segment::bytes,
                                 &linker::object::Segment::bytes));
        CHECK(format_debug_info(stored.debug) == format_debug_info(direct.debug));
        CHECK(format_debug_info(
                  linker::formats::read_sym(linker::formats::write_sym(direct, "out/a.sym"), "out/a.sym").debug) ==
              format_debug_info(direct.debug));
        if (cpu == Cpu::z80) continue;

        const linker::object::Program read = linker::formats::read_prg(linker::formats::write_prg(stored));
        CHECK(std::ranges::equal(read.segments, direct.segments, {}, &linker::object::Segment::bytes,
                                 &linker::object::Segment::bytes));
        CHECK(read.relocations == direct.relocations);
        CHECK(read.tos_flags == direct.tos_flags);
        CHECK(std::ranges::equal(read.debug.symbols, direct.debug.symbols,
                                 [](const linker::object::Symbol& a, const linker::object::Symbol& b) {
                                     return a.name == b.name && a.value == b.value && a.section == b.section;
                                 }));
    }
}

TEST_CASE("an object keeps every kind of fixup and symbol") {
    RandomInputGenerator generator(GENERATE(1U, 2U, 3U, 4U));
    using enum linker::object::FixupKind;
    const std::vector<linker::object::FixupKind> z80{absolute8, absolute16, absolute32, relative8,
                                                     signed8,   signed16,   low_byte,   high_byte},
        m68000{absolute8, absolute16, absolute32, relative8, relative16, relative32, signed8, signed16};
    for (const auto& [cpu, kinds] : {std::pair{Cpu::z80, z80}, {Cpu::m68000, m68000}}) {
        linker::object::Object object = generator.make_object(cpu);
        if (cpu == Cpu::z80) object.sections[0].placement = {0xC100, 256, 3, true, true};
        object.symbols.push_back({.name = "import", .kind = linker::object::SymbolKind::undefined, .global = true});
        object.symbols.push_back({.name = "spare", .section = 1, .value = 7, .global = true, .weak = true});
        for (const linker::object::FixupKind kind : kinds) {
            object.sections[0].fixups.push_back({generator.next_below(1190), generator.next_below(6),
                                                 -static_cast<i32>(generator.next_below(99)), kind, true});
        }
        const linker::object::Object read = linker::formats::read_elf(linker::formats::write_elf(object));
        const auto get_symbol_fields = [](const linker::object::ObjectSymbol& s) {
            return std::tie(s.name, s.kind, s.section, s.value, s.global, s.weak);
        };
        const auto get_fixup_fields = [](const linker::object::Fixup& f) {
            return std::tie(f.offset, f.target, f.addend, f.kind, f.external, f.source);
        };
        const auto get_placement_fields = [](const linker::object::Section& s) {
            const linker::object::Placement& p = s.placement;
            return std::tie(s.name, s.kind, s.size, p.address, p.alignment, p.bank, p.within_page, p.uncontended);
        };
        CHECK(std::ranges::equal(read.symbols, object.symbols, {}, get_symbol_fields, get_symbol_fields));
        REQUIRE(std::ranges::equal(read.sections, object.sections, {}, get_placement_fields, get_placement_fields));
        CHECK(std::ranges::equal(read.sections[0].fixups, object.sections[0].fixups, {}, get_fixup_fields,
                                 get_fixup_fields));
    }
}

struct FormatSample {
    std::string_view format;
    Bytes file;
    std::function<void(ByteView)> read;
    /// Whether a prefix of the file can be valid, such as a tape with fewer files.
    bool has_valid_prefixes = false;
};

std::vector<FormatSample> make_samples(RandomInputGenerator& generator) {
    const linker::object::Floppy floppy = linker::formats::make_floppy(generator.make_disk_files(), {.sides = 1});
    const linker::object::Object object = generator.make_object(Cpu::m68000);
    const linker::object::Snapshot snapshot = generator.make_random_snapshot(Model::spectrum48);
    const linker::object::Snapshot paged = generator.make_random_snapshot(Model::plus3);
    const auto read_and_link = [](ByteView file) {
        const linker::object::Object read = linker::formats::read_elf(file);
        get_error_text([&] { linker::link_objects(read); });
    };
    return {
        {"tap", linker::formats::write_tap(generator.make_random_tape()),
         [](ByteView file) { linker::loaders::to_program(linker::formats::read_tap(file)); }, true},
        {"tzx", linker::formats::write_tzx(generator.make_random_tape()),
         [](ByteView file) { linker::loaders::to_program(linker::formats::read_tzx(file)); }, true},
        {"sna", linker::formats::write_sna(snapshot), linker::formats::read_sna},
        {"z80", linker::formats::write_z80(snapshot), linker::formats::read_z80},
        {"szx", linker::formats::write_szx(snapshot), linker::formats::read_szx},
        {"128K sna", linker::formats::write_sna(paged), linker::formats::read_sna},
        {"128K z80", linker::formats::write_z80(paged), linker::formats::read_z80},
        {"128K szx", linker::formats::write_szx(paged), linker::formats::read_szx},
        {"trd", linker::formats::write_trd(generator.make_random_trdos_disk()), linker::formats::read_trd, true},
        {"prg", linker::formats::write_prg(linker::link_objects(object)), linker::formats::read_prg, true},
        {"st", floppy.bytes, [](ByteView file) { linker::formats::read_floppy_files(linker::formats::read_st(file)); },
         true},
        {"scl", linker::formats::write_scl(generator.make_random_trdos_disk()), linker::formats::read_scl, true},
        {"msa", linker::formats::write_msa(floppy), linker::formats::read_msa},
        {"elf", linker::formats::write_elf(object), read_and_link},
        {"Z80 elf", linker::formats::write_elf(generator.make_object(Cpu::z80)), read_and_link},
        {"ar", make_archive(generator.make_archive_members(), false), linker::formats::read_ar, true},
        {"gz", linker::formats::compress_bytes(generator.make_bytes(9000), linker::formats::DeflateContainer::gzip),
         [](ByteView file) { linker::formats::decompress_bytes(file, linker::formats::DeflateContainer::gzip); }},
    };
}

TEST_CASE("empty and truncated files are rejected with an offset") {
    RandomInputGenerator generator(7);
    for (const FormatSample& sample : make_samples(generator)) {
        for (u32 i = 0; i < 40; ++i) {
            const std::size_t size = i < 20    ? i
                                     : i == 20 ? sample.file.size() - 1
                                               : generator.next_below(sample.file.size());
            INFO(sample.format << " truncated to " << size);
            const std::string error = get_error_text([&] { sample.read(ByteView(sample.file).first(size)); });
            CHECK((contains(error, "at offset ") || (error.empty() && sample.has_valid_prefixes && i >= 20) ||
                   (sample.format == "ar" && size == 8)));
        }
    }
}

TEST_CASE("a file with a corrupt byte is read, or rejected with an offset") {
    RandomInputGenerator generator(8);
    for (const FormatSample& sample : make_samples(generator)) {
        for (u32 i = 0; i < 150; ++i) {
            Bytes file = sample.file;
            // Most checks are on headers and tables, which are at the start or the end of the file.
            const std::size_t distance =
                std::min<std::size_t>(generator.next_below(i % 2 == 0 ? 64 : 6000), file.size() - 1);
            const std::size_t offset = i % 3 == 0 ? file.size() - 1 - distance : distance;
            file[offset] = static_cast<u8>(std::array{0U, 0xFFU, generator.next_below(256)}[generator.next_below(3)]);
            INFO(sample.format << " with " << int{file[offset]} << " at " << offset);
            const std::string error = get_error_text([&] { sample.read(file); });
            CHECK((error.empty() || contains(error, "at offset ")));
        }
    }
}

}  // namespace
}  // namespace wick::test
