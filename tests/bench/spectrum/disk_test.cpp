// The Beta 128 interface, the built-in TR-DOS and the +3's controller.
#include <algorithm>
#include <random>

#include "bench/firmware/trdos/trdos.hpp"
#include "linker/formats/trd.hpp"
#include "linker/image.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

/// Returns a disk whose file "data.C", of 20,000 pseudo-random bytes, starts at logical track 1.
linker::formats::TrdosDisk make_data_disk() {
    Bytes bytes(20'000);
    std::minstd_rand random;
    for (u8& byte : bytes) byte = static_cast<u8>(random() >> 8);
    return {"data", {{"data", 'C', 0xA000, 20'000, bytes}, {"small", 'C', 0x9800, 3, {1, 2, 3, 4}}}};
}

bench::MachineOptions make_disk_options(Model model = Model::pentagon) {
    return {.model = model,
            .disk = std::make_shared<const linker::object::Floppy>(
                linker::formats::read_trd_sectors(linker::formats::write_trd(make_data_disk())))};
}

/// Calls the functions that work with files, and stores each result in C at $9000 onwards.
constexpr std::string_view file_functions_source = R"(
 macro dos function| ld c,function| call $3D13| endm
 macro result| ld (ix),c| inc ix| endm
 ld ix,$9000| xor a| ld ($5D10),a| dos 1| dos $18
 ld hl,small| dos $13| dos $0A| result
 ld a,c| dos 8| ld hl,$9010| dos $14| xor a| dos $0E
 ld hl,data| dos $13| ld a,1| ld hl,$A000| dos $0E
 ld a,3| ld hl,$9810| ld de,300| dos $0E
 ld hl,saved| dos $13| dos $0A| result
 ld hl,$A000| ld de,513| dos $0B| dos $0A| result
 ld hl,last| dos $13| ld hl,$A000| ld de,256| dos $0B| dos $12
 ld hl,small| dos $13| dos $12
 ld hl,data| dos $13| ld a,3| ld hl,$A000| ld de,512| dos $0E| ld hl,($5CF4)| ld ($9006),hl
 macro direct address| ld ix,address| call jump| endm
 push ix| xor a| ld ($5CCE),a| ld hl,$0102| ld ($5CF4),hl| ld hl,$9A00| ld b,1| direct $1E75
 ld de,$0103| ld hl,$9B00| ld b,1| direct $1E67
 ld a,5| ld c,$5F| direct $2A53| xor a| ld ($5CD6),a
 ld hl,verified| push hl| ld hl,last_entry| push hl| ld hl,$2090| push hl| ld hl,$9C00| ld bc,$017F| jp $3D2F
jump: push ix| jp $3D2F
last_entry: db 1
verified: pop ix| ld a,($5CD6)| ld ($9008),a
 ld hl,small| dos $13| xor a| dos $0E| result
 ld hl,$A100| ld de,$9F0F| ld b,1| dos 6| ld hl,($5CF4)| ld ($9004),hl
done: jr done
small: db "small   C"
data: db "data    C"
saved: db "saved   C"
last: db "last    C")";

/// Runs the file functions under the firmware that `options` selects. The expected values are TR-DOS 5.03's.
Cycles check_file_functions(const bench::MachineOptions& options) {
    const SpectrumFixture fixture(file_functions_source, SpectrumFixture::booted, options);
    const bench::Checkpoint start = fixture->save_checkpoint();
    fixture->set_breakpoint(fixture.get_address("done"), true);
    const bench::StopReason stop = fixture.run_frames(5000);
    INFO(fixture->get_crash_reason());
    REQUIRE(stop == bench::StopReason::breakpoint);

    const Bytes data = make_data_disk().files[0].bytes;
    CHECK(fixture.dump_memory(0x9000, 9) == "01ff020100a0030100");
    CHECK(fixture.dump_memory(0x9A00, 768) == to_hex(ByteView(data).subspan(512, 768)));
    CHECK(fixture.dump_memory(0x9010, 16) == to_hex(as_bytes("small   C")) + "00980300010f05");
    CHECK(fixture.dump_memory(0x9800, 4) == "01020300");
    CHECK(fixture.dump_memory(0x9810, 301) == to_hex(ByteView(data).first(300)) + "00");
    CHECK(fixture.dump_memory(0xA000, 20'000) == to_hex(data));

    linker::formats::TrdosDisk expected_disk = make_data_disk();
    expected_disk.files[1].name[0] = '\1';
    expected_disk.files.push_back({"saved", 'C', 0xA000, 513, Bytes(data.begin(), data.begin() + 768)});
    const Bytes expected = linker::formats::write_trd(expected_disk), actual = fixture->get_disk_image().bytes;
    CHECK(to_hex(ByteView(actual).first(49)) == to_hex(ByteView(expected).first(49)));
    CHECK(to_hex(ByteView(actual).subspan(0x8E0, 32)) == to_hex(ByteView(expected).subspan(0x8E0, 32)));
    CHECK(linker::formats::read_trd(actual).files.back().bytes == expected_disk.files.back().bytes);
    CHECK(std::ranges::equal(ByteView(actual).last(256), ByteView(data).subspan(256, 256)));

    const Cycles cycles = fixture->get_clock();
    fixture->restore_checkpoint(start);
    CHECK((fixture->get_disk_image().bytes == options.disk->bytes));
    return cycles;
}

/// Runs WD1793 commands as a direct loader does. After each, it passes `mark` and stores the status and the track.
constexpr std::string_view direct_loader_source = R"(
 di| ld ix,$9000| ld iy,commands| ld hl,$A000
next: ld a,(iy)| ld c,$FF| call output| ld a,(iy+1)| ld c,$5F| call output| ld a,(iy+2)| ld c,$7F| call output
 ld a,(iy+3)| ld c,$1F| call output| ld c,$7F| ld de,$3FE5| call dos
mark: push hl| ld c,$3F| ld de,$3EF3| call dos| di| ld (ix+1),h
 xor a| call output| ld a,10| ld c,$5F| call output| ld hl,status| push hl| ld hl,$3F33
 push hl| ld d,1| jp $3D2F
status: ld a,b| and $FD| ld (ix),a| ld a,(ix+1)| ld c,$3F| call output| pop hl
 ld de,4| add iy,de| inc ix| inc ix| ld a,(iy)| or a| jr nz,next
done: jr done
output: ld de,$2A53
dos: push de| jp $3D2F
commands: db $3C,1,0,$08, $3C,1,10,$18, $3C,1,15,$19, $3C,1,20,$1A, $3C,1,25,$1B, $3C,1,0,$58, $3C,1,0,$78
 db $3C,1,1,$18, $3C,3,0,$80, $3C,3,0,$80, $2C,16,0,$80, $3C,17,0,$80, $3C,17,0,$80, $3C,1,0,$08, 0)";

}  // namespace

TEST_CASE("The built-in TR-DOS finds, loads, saves and erases files") {
    check_file_functions(make_disk_options(GENERATE(Model::pentagon, Model::spectrum48)));
}

TEST_CASE("A real TR-DOS gives the same results as the built-in one, in a similar time") {
    const std::optional<Path> rom = get_optional_path("WICK_PENTAGON");
    if (!rom) return;
    bench::MachineOptions options = make_disk_options();
    const Cycles built_in_cycles = check_file_functions(options);
    options.rom = read_file(*rom);
    const Cycles real_cycles = check_file_functions(options);
    CHECK(built_in_cycles > real_cycles * 9 / 10);
    CHECK(built_in_cycles < real_cycles * 5 / 4);
}

TEST_CASE("The WD1793's results and times agree with Fuse") {
    if (!has_fuse()) return;
    constexpr u32 command_count = 14, sector_count = 3;
    const bench::MachineOptions options = make_disk_options();
    const SpectrumFixture fixture(direct_loader_source, SpectrumFixture::booted, options);
    fixture->set_breakpoint(fixture.get_address("mark"), true);
    std::vector<Cycles> arrivals;
    while (fixture.run_frames(100) == bench::StopReason::breakpoint) arrivals.push_back(fixture->get_clock());
    REQUIRE(arrivals.size() == command_count);

    const TemporaryDirectory directory;
    linker::object::Program program = fixture.program;
    program.model = Model::pentagon;
    const bench::firmware::FirmwareImage& trdos = bench::firmware::trdos::get_trdos_rom_image();
    Bytes rom(trdos.origin, 0xF3);
    append(rom, trdos.bytes);
    rom.resize(0x4000);
    const FuseResult fuse = run_in_fuse({.model = Model::pentagon,
                                         .file = directory.write("a.szx", linker::write_image(program, "a.szx")),
                                         .until = fixture.get_address("mark"),
                                         .count = command_count,
                                         .peek_address = 0x9000,
                                         .peek_size = 0x1000 + 256 * sector_count,
                                         .trdos_rom = directory.write("trdos.rom", rom),
                                         .disk = directory.write("a.trd", options.disk->bytes)});
    constexpr u32 result_size = 2 * (command_count - 1);
    CHECK(fixture.dump_memory(0x9000, result_size) == to_hex(ByteView(fuse.memory).first(result_size)));
    CHECK(fixture.dump_memory(0xA000, 256 * sector_count) == to_hex(ByteView(fuse.memory).subspan(0x1000)));
    for (u32 i = 1; i < command_count; ++i) {
        // Fuse times the head's steps, but its disk turns only during a search, and it transfers bytes at once.
        const Cycles tolerance = i < 8 || i == 13 ? 1000 : 700'000;
        // Its Pentagon has a clock of 3.584 MHz, and wick's one of 3.5 MHz.
        const Cycles actual = arrivals[i] - arrivals[i - 1],
                     expected = (fuse.arrivals[i] - fuse.arrivals[i - 1]) * 3500 / 3584;
        INFO("command " << i << ": " << actual << " in wick, " << expected << " in Fuse");
        CHECK(std::abs(actual - expected) <= tolerance);
    }
}

TEST_CASE("A checkpoint and a clone continue a disk transfer") {
    const SpectrumFixture fixture("ld hl,$A000|ld de,$0100|ld bc,$2005|call $3D13|done: jr done",
                                  SpectrumFixture::booted, make_disk_options());
    while (fixture->peek_byte(0xA181) == 0 && fixture->get_frame() < 200)
        fixture->run({.clock = fixture->get_clock() + 500});
    REQUIRE(fixture->peek_byte(0xA181) != 0);
    const bench::Checkpoint checkpoint = fixture->save_checkpoint();
    fixture->set_breakpoint(fixture.get_address("done"), true);
    const std::unique_ptr<bench::Machine> clone = fixture->clone();
    REQUIRE(clone->run({.frame = 500}) == bench::StopReason::breakpoint);
    for (int run = 0; run < 2; ++run) {
        REQUIRE(fixture.run_frames() == bench::StopReason::breakpoint);
        CHECK(fixture->get_clock() == clone->get_clock());
        CHECK(fixture.dump_memory(0xA000, 0x2000) == to_hex(ByteView(make_data_disk().files[0].bytes).first(0x2000)));
        fixture->restore_checkpoint(checkpoint);
    }
}

TEST_CASE("The +3's floppy controller answers as one with no disk") {
    // Recalibrate, Sense Interrupt Status twice, and Read ID. The results are from NEC's uPD765A datasheet.
    const SpectrumFixture fixture(R"(
 ld hl,$9000| ld de,commands
next: ld bc,$2FFD| in a,(c)| ld b,$3F| bit 6,a| jr z,send| ini| jr next
send: ld a,(de)| inc de| cp $FF| ret z| out (c),a| jr next
commands: db $07,0, $08, $08, $4A,0, $FF)",
                                  SpectrumFixture::booted, {.model = Model::plus3});
    CHECK(fixture.run_frames() == bench::StopReason::exited);
    CHECK(fixture.dump_memory(0x9000, 6) == "680080480000");
}

}  // namespace wick::test
