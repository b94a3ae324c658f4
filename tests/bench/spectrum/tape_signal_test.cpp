// Plays one signal from each kind of TZX block. The blocks are encoded here, from the TZX specification.

#include <numeric>

#include "bench/spectrum/tape_deck.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/szx.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

/// A block with the flag $FF, the bytes $5A and $C3, and their checksum. All its pulses are multiples of 70 T-states,
/// which is one sample at 50,000 Hz.
struct TestSignal {
    u32 pilot = 2170, first_sync = 700, second_sync = 770, zero = 840, one = 1680;
    u32 pilot_count = 2000;
    Bytes data{0xFF, 0x5A, 0xC3, 0x66};

    std::vector<u32> list_pulses() const {
        std::vector<u32> pulses(pilot_count, pilot);
        pulses.insert(pulses.end(), {first_sync, second_sync});
        for (u32 bit = 0; bit < data.size() * 8; ++bit)
            pulses.insert(pulses.end(), 2, (data[bit / 8] >> (7 - bit % 8) & 1) != 0 ? one : zero);
        return pulses;
    }
};

constexpr u32 test_sample_length = 70, test_pause_milliseconds = 100;

/// Returns each field, which is a value and its size, in little-endian order, and then `tail`.
Bytes pack_fields(std::initializer_list<std::pair<std::size_t, unsigned>> fields, ByteView tail = {}) {
    Bytes bytes;
    for (const auto& [value, size] : fields) append_le(bytes, static_cast<u32>(value), size);
    append(bytes, tail);
    return bytes;
}

Bytes encode_signal(std::string_view kind, const TestSignal& s) {
    const std::pair<std::size_t, unsigned> pause{test_pause_milliseconds, 2};
    // clang-format off
    if (kind == "turbo") {
        return pack_fields({{0x11, 1}, {s.pilot, 2}, {s.first_sync, 2}, {s.second_sync, 2}, {s.zero, 2}, {s.one, 2},
                            {s.pilot_count, 2}, {8, 1}, pause, {s.data.size(), 3}}, s.data);
    }
    if (kind == "tone, pulses and data") {
        return pack_fields({{0x12, 1}, {s.pilot, 2}, {s.pilot_count, 2},
                            {0x13, 1}, {2, 1}, {s.first_sync, 2}, {s.second_sync, 2},
                            {0x14, 1}, {s.zero, 2}, {s.one, 2}, {8, 1}, pause, {s.data.size(), 3}}, s.data);
    }
    if (kind == "generalised") {
        const Bytes body = pack_fields({pause, {2, 4}, {2, 1}, {2, 1}, {s.data.size() * 8, 4}, {2, 1}, {2, 1},
                                        {0, 1}, {s.pilot, 2}, {0, 2}, {0, 1}, {s.first_sync, 2}, {s.second_sync, 2},
                                        {0, 1}, {s.pilot_count, 2}, {1, 1}, {1, 2},
                                        {0, 1}, {s.zero, 2}, {s.zero, 2}, {0, 1}, {s.one, 2}, {s.one, 2}}, s.data);
        return pack_fields({{0x19, 1}, {body.size(), 4}}, body);
    }
    // clang-format on
    const std::vector<u32> pulses = s.list_pulses();
    Bytes bytes;
    if (kind == "direct") {
        u32 sample_count = 0;
        for (std::size_t i = 0; i < pulses.size(); ++i) {
            for (u32 left = pulses[i] / test_sample_length; left > 0; --left, ++sample_count) {
                if (sample_count % 8 == 0) bytes.push_back(0);
                if (i % 2 == 0) bytes.back() |= static_cast<u8>(0x80 >> sample_count % 8);
            }
        }
        return pack_fields(
            {{0x15, 1}, {test_sample_length, 2}, pause, {(sample_count - 1) % 8 + 1, 1}, {bytes.size(), 3}}, bytes);
    }
    // The first pulse has the long form of a run.
    for (const u32 length : pulses)
        append(bytes, bytes.empty() ? pack_fields({{0, 1}, {length / test_sample_length, 4}})
                                    : pack_fields({{length / test_sample_length, 1}}));
    const bool is_compressed = kind == "compressed CSW";
    if (is_compressed) bytes = linker::formats::compress_bytes(bytes, linker::formats::DeflateContainer::zlib);
    return pack_fields(
        {{0x18, 1}, {bytes.size() + 10, 4}, pause, {50'000, 3}, {is_compressed ? 2 : 1, 1}, {pulses.size(), 4}}, bytes);
}

const std::vector<std::string> signal_kinds{"turbo", "tone, pulses and data", "generalised", "direct",
                                            "CSW",   "compressed CSW"};

/// Boots `source` from a TZX file that ends with `blocks`.
std::unique_ptr<bench::Machine> boot_with_blocks(const std::string& source, ByteView blocks) {
    Bytes file = linker::formats::write_tzx(linker::loaders::make_tape(assemble_program("org $8000|" + source), "t"));
    append(file, blocks);
    auto machine = bench::session::make_machine({});
    machine->boot(linker::formats::read_tzx(file));
    return machine;
}

TEST_CASE("Each kind of TZX block plays with its own pulse lengths") {
    const std::string kind = GENERATE(from_range(signal_kinds));
    INFO(kind);
    const TestSignal signal{1120, 280, 350, 420, 910, 50};
    Bytes file = linker::formats::write_tzx({});
    append(file, encode_signal(kind, signal));
    const linker::object::Tape tape = linker::formats::read_tzx(file);
    const std::vector<u32> expected = signal.list_pulses();

    bench::spectrum::TapeDeck deck;
    std::vector<u32> edges;
    bool level = false;
    for (u32 clock = 0; edges.size() <= expected.size() && clock < 1'000'000; clock += 10) {
        if (deck.read_level(tape, {.clock = clock, .port = 0xFFFE}) == level) continue;
        level = !level;
        edges.push_back(clock);
    }
    REQUIRE(!edges.empty());
    std::adjacent_difference(edges.begin(), edges.end(), edges.begin());
    CHECK(std::vector(edges.begin() + 1, edges.end()) == expected);
}

TEST_CASE("The level of a TZX signal follows the specification's rules for the current pulse level") {
    // Each letter is the level in 500 T-states, which is the length of each pulse and sample.
    const auto [blocks, expected] = GENERATE(table<std::string, std::string>({
        {"2b 01000000 01  12 f401 0300", "HLH"},
        {"2b 01000000 00  13 02 f401 f401", "LH"},
        {"15 f401 0000 03 010000 a0  14 f401 f401 01 0000 010000 00", "HLHHL"},
        {"12 f401 0200  15 f401 0000 02 010000 40", "LHLH"},
        {"18 0d000000 0000 581b00 01 03000000 010101  12 f401 0200", "HLHHL"},
        {"12 f401 0200  20 0200  20 0100  12 f401 0100", "HLHHHHHHHLLLLLLLLLLLLLLH"},
    }));
    Bytes file = linker::formats::write_tzx({});
    append(file, *from_hex(blocks));
    const linker::object::Tape tape = linker::formats::read_tzx(file);
    bench::spectrum::TapeDeck deck;
    std::string levels;
    for (u32 clock = 0; levels.size() < expected.size(); ++clock) {
        const bool level = deck.read_level(tape, {.clock = clock, .port = 0xFFFE});
        if (clock % 500 == 250) levels += level ? 'H' : 'L';
    }
    CHECK(levels == expected);
}

TEST_CASE("The ROM's loader reads any kind of block that has about its timing, in no time") {
    const std::string kind = GENERATE(from_range(signal_kinds));
    INFO(kind);
    const std::string source = "ld ix,$9000|ld de,2|ld a,$FF|scf|call $0556|sbc a,a|ld ($9002),a|ret";
    const auto machine = boot_with_blocks(source, encode_signal(kind, {}));
    CHECK(machine->run({.frame = 1}) == bench::StopReason::exited);
    CHECK(to_hex(Bytes{machine->peek_byte(0x9000), machine->peek_byte(0x9001), machine->peek_byte(0x9002)}) ==
          "5ac3ff");

    const auto too_fast = boot_with_blocks(source, encode_signal(kind, {1120, 280, 350, 420, 910}));
    CHECK(too_fast->run({.frame = 1}) == bench::StopReason::crashed);
    CHECK(contains(too_fast->get_crash_reason(), "no block with the ROM's timing"));
}

TEST_CASE("A run reports a loader that is still waiting") {
    const auto machine = boot_with_blocks("di|poll: inc b|ld a,$7F|in a,($FE)|jr poll", encode_signal("turbo", {}));
    machine->run({.frame = 60});  // after the pause of one second
    CHECK(machine->describe_pending_load() == "a tape loader is still reading block 5 of 5");
    machine->run({.frame = 150});
    CHECK(machine->describe_pending_load() == "a tape loader is waiting for a signal after the end of the tape");
}

TEST_CASE("Waiting for a key does not play the tape past a stop or into a standard block") {
    Bytes blocks = pack_fields({{0x10, 1}, {1000, 2}, {4, 2}}, TestSignal().data);
    if (GENERATE(false, true)) blocks = pack_fields({{0x20, 1}, {0, 2}}, encode_signal("turbo", {}));
    const auto machine = boot_with_blocks(
        "wait: xor a|in a,($FE)|rra|jr c,wait|ld ix,$9000|ld de,2|ld a,$FF|scf|call $0556|ret", blocks);
    machine->run({.frame = 300});
    CHECK(!machine->describe_pending_load());
    machine->set_key(0, true);
    CHECK(machine->run({.frame = 301}) == bench::StopReason::exited);
    CHECK(machine->peek_byte(0x9000) == 0x5A);
}

TEST_CASE("A snapshot's issue 2 and late timing flags change the machine as they do in Fuse") {
    // Reads the EAR input with only MIC set, sums the floating bus, and then copies contended memory.
    const linker::object::Program program = assemble_program(
        "org $8000|di|ld a,8|out ($FE),a|ld a,$FF|in a,($FE)|ld ($9000),a|ld hl,0|ld b,0|ld de,900|"
        "next: in a,($FF)|ld c,a|add hl,bc|dec de|ld a,d|or e|jr nz,next|ld ($9001),hl|"
        "ld hl,$4000|ld de,$4001|ld bc,300|ldir|done: jr done");
    const u32 done = 0x8000 + program.segments.at(0).size - 2;
    linker::object::Snapshot snapshot = linker::loaders::make_snapshot(program);
    snapshot.is_issue_2 = GENERATE(false, true);
    snapshot.has_late_timing = GENERATE(false, true);
    const Bytes file = linker::formats::write_szx(snapshot);
    const auto machine = bench::session::make_machine({});
    machine->boot(linker::formats::read_szx(file));
    machine->set_breakpoint(done, true);
    REQUIRE(machine->run({.frame = 2}) == bench::StopReason::breakpoint);
    CHECK(machine->peek_byte(0x9000) == (snapshot.is_issue_2 ? 0xFF : 0xBF));
    if (!has_fuse()) return;
    const TemporaryDirectory scratch;
    write_file(scratch / "a.szx", file);
    const FuseResult expected =
        run_in_fuse({.file = scratch / "a.szx", .until = done, .peek_address = 0x9000, .peek_size = 3});
    CHECK(Bytes{machine->peek_byte(0x9000), machine->peek_byte(0x9001), machine->peek_byte(0x9002)} == expected.memory);
    CHECK(machine->get_clock() == expected.arrivals.at(0));
}

}  // namespace
}  // namespace wick::test
