// Calls each entry point of the built-in ROM and of a real ROM with the same random inputs, and compares everything
// that a program can observe. WICK_SINCLAIR_ROMS names the directory of Sinclair's ROMs, with the file names of Fuse.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>

#include "assembler/isa/z80/registers.hpp"
#include "bench/firmware/spectrum/changed_registers.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/bench/spectrum/rom_cases.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"
#include "tests/linker/random_inputs.hpp"

namespace wick::test {
namespace {

using Units = assembler::isa::z80::Registers;
using UnitValues = std::array<u32, Units::unit_count>;

constexpr u32 rom_error_handler = 0x8000, rom_error_sp = RomCase::stack_top + 2;

UnitValues read_units(const bench::cpu::z80::State& cpu) {
    UnitValues values{};
    for (u32 bit = 0; bit < 8; ++bit) {
        values[Units::f.first_unit + bit] = cpu.f >> bit & 1;
        values[Units::af_alternate.first_unit + bit] = cpu.shadow_af >> bit & 1;
    }
    values[Units::a.first_unit] = cpu.a;
    values[Units::af_alternate.first_unit + 8] = cpu.shadow_af >> 8;
    for (u32 i = 0; i < 6; ++i) {
        values[Units::bc_de_hl.first_unit + i] = cpu.byte_registers[i ^ 1];
        values[Units::bc_de_hl_alternate.first_unit + i] = cpu.shadow_registers[i ^ 1];
    }
    for (u32 i = 0; i < 4; ++i) values[Units::ix.first_unit + i] = cpu.byte_registers[6 + (i ^ 1)];
    values[Units::iff1.first_unit] = cpu.iff1 ? 1 : 0;
    return values;
}

struct RomOutcome {
    u8 report;  ///< $FF unless the routine raised one
    UnitValues before, after;
    Cycles cycles;
    u32 stack_size;
    Bytes memory;
};

/// A machine in the state that BASIC leaves, with a random screen and font.
class RomCaller {
public:
    explicit RomCaller(const bench::MachineOptions& options)
        : machine_(bench::session::make_machine(options)),
          board_(dynamic_cast<bench::spectrum::Spectrum&>(*machine_).get_board()) {
        machine_->boot(linker::loaders::make_basic_snapshot(Model::spectrum48));
        bench::spectrum::HostContext host(board_);
        RomCase random(0);
        for (u32 address = 0x4000; address < 0x5C00; ++address) host.poke_byte(address, random.pick(0, 255));
        for (u32 i = 0; i < 0x600; ++i) host.poke_byte(RomCase::font_address + i, random.pick(0, 255));
        host.poke_word(0x5C3D, rom_error_sp);
        host.poke_word(rom_error_sp, rom_error_handler);
        machine_->set_breakpoint(rom_error_handler, true);
        start_ = machine_->save_checkpoint();
    }

    RomOutcome call_routine(u32 address, RomCase inputs) {
        machine_->restore_checkpoint(start_);
        bench::spectrum::HostContext host(board_);
        for (const auto& [target, value] : inputs.pokes) host.poke_byte(target, value);
        for (const unsigned key : inputs.keys) machine_->set_key(key, true);
        bench::cpu::z80::State& cpu = board_.cpu;
        cpu.a = inputs.a;
        cpu.f = inputs.f;
        std::ranges::copy(std::array{inputs.b, inputs.c, inputs.d, inputs.e, inputs.h, inputs.l},
                          cpu.byte_registers.begin());
        cpu.set_pair(bench::cpu::z80::IX, inputs.pick(0, 0xFFFF));
        cpu.shadow_af = inputs.pick(0, 0xFFFF);
        for (u32 i = 0; i < 6; ++i) cpu.shadow_registers[i] = inputs.pick(0, 255);
        cpu.iff1 = cpu.iff2 = false;
        cpu.sp = RomCase::stack_top;
        for (u32 i = 1; i <= stack_area_size; ++i) host.poke_byte(RomCase::stack_top - i, unused_stack_byte);

        RomOutcome outcome{.before = read_units(cpu)};
        machine_->seek_in_frame(100);
        machine_->begin_call(address);
        const bench::StopReason stop = machine_->run({.frame = 200});
        INFO(machine_->get_crash_reason());
        REQUIRE((stop == bench::StopReason::returned || stop == bench::StopReason::breakpoint));
        outcome.report = host.peek_byte(0x5C3A);
        outcome.after = read_units(cpu);
        outcome.cycles = machine_->get_clock();
        outcome.stack_size = stack_area_size;
        while (host.peek_word(RomCase::stack_top - outcome.stack_size) == unused_stack_byte * 0x101)
            outcome.stack_size -= 2;

        // The screen, the printer buffer, the system variables and the calculator's stack, but not BREG and the last
        // three of the calculator's memories, which are scratch space.
        const ByteView low_ram = board_.memory.get_bank(5).first(std::min(host.peek_word(0x5C65) - 0x4000, 0x4000U));
        outcome.memory.assign(low_ram.begin(), low_ram.end());
        outcome.memory[0x1C67] = 0;
        std::fill_n(&outcome.memory[0x1CA1], 15, 0);
        return outcome;
    }

private:
    static constexpr u32 stack_area_size = 128, unused_stack_byte = 0xA7;

    std::unique_ptr<bench::Machine> machine_;
    bench::spectrum::Board& board_;
    bench::Checkpoint start_;
};

Bytes read_sinclair_roms(std::initializer_list<const char*> names) {
    const std::optional<Path> directory = get_optional_path("WICK_SINCLAIR_ROMS");
    Bytes image;
    for (const char* name : names) {
        if (directory) append(image, read_file(*directory / name));
    }
    return image;
}

/// Calls `compare` with the outcomes of the built-in ROM and of `reference` for each seed. The model is the Pentagon,
/// whose memory has no contention.
void compare_calls(const Bytes& reference, const RomRoutine& routine,
                   const std::function<void(const RomCase&, const RomOutcome&, const RomOutcome&)>& compare) {
    const char* const seeds = std::getenv("WICK_SEEDS");
    const Model model = routine.address == 0x38 ? Model::spectrum48 : Model::pentagon;
    RomCaller built_in({.model = model}), real({.model = model, .rom = reference});
    for (int seed = 0; seed < (seeds != nullptr ? std::stoi(seeds) : 100); ++seed) {
        INFO(routine.name << ", seed " << seed);
        RomCase inputs(seed * 977 + routine.address);
        routine.prepare(inputs);
        compare(inputs, built_in.call_routine(routine.address, inputs), real.call_routine(routine.address, inputs));
    }
}

/// Returns the first address at which the memory differs, or 0.
std::ptrdiff_t find_difference(const RomOutcome& actual, const RomOutcome& expected) {
    if (actual.memory == expected.memory) return 0;
    return std::ranges::mismatch(actual.memory, expected.memory).in1 - actual.memory.begin() + 0x4000;
}

TEST_CASE("Each ROM routine has the results, registers, stack depth and cycles of Sinclair's") {
    const Bytes sinclair = read_sinclair_roms({"48.rom"});
    if (sinclair.empty()) return;
    for (const RomRoutine& routine : list_rom_routines()) {
        const auto scratch = bench::firmware::spectrum::get_changed_registers(static_cast<u16>(routine.address));
        std::map<unsigned, int> expected_change_counts, actual_change_counts;
        compare_calls(
            sinclair, routine, [&](const RomCase& inputs, const RomOutcome& actual, const RomOutcome& expected) {
                REQUIRE(int{actual.report} == int{expected.report});
                if (expected.report != 0xFF) return;
                if (inputs.is_memory_compared) CHECK(find_difference(actual, expected) == 0);
                std::string wrong_units;
                for (unsigned unit = 0; unit < Units::unit_count; ++unit) {
                    expected_change_counts[unit] += expected.after[unit] != expected.before[unit] ? 1 : 0;
                    actual_change_counts[unit] += actual.after[unit] != actual.before[unit] ? 1 : 0;
                    if (actual.after[unit] != expected.after[unit] &&
                        !scratch.contains(assembler::isa::RegisterSet::from_unit(unit)))
                        wrong_units += fmt::format("{} ", assembler::isa::z80::get_unit_name(unit));
                }
                CHECK_THAT(wrong_units, Catch::Matchers::Equals(""));
                CHECK(actual.stack_size >= expected.stack_size);
                CHECK(actual.stack_size <= expected.stack_size + 4);
                CHECK(actual.cycles >= expected.cycles);
                // KEY-SCAN rejects three keys in one half-row after only 182 cycles.
                CHECK(actual.cycles <=
                      expected.cycles + std::max<Cycles>(expected.cycles / 10, inputs.keys.size() == 3 ? 26 : 0));
                if (routine.address == 0x38 && inputs.keys.empty()) CHECK(actual.cycles == expected.cycles);
            });
        for (const auto [unit, expected_count] : expected_change_counts) {
            INFO(routine.name << " changes " << assembler::isa::z80::get_unit_name(unit));
            CHECK(actual_change_counts[unit] >= expected_count / 2);
            CHECK((expected_count > 0 || actual_change_counts[unit] == 0));
        }
    }
}

TEST_CASE("The calculator's operations have the results of Sinclair's, to the last bit, and are no faster") {
    const Bytes sinclair = read_sinclair_roms({"48.rom"});
    if (sinclair.empty()) return;
    RomCaller built_in({.model = Model::pentagon}), real({.model = Model::pentagon, .rom = sinclair});
    // A comparison takes its operation from B. The last two programs end with a call of FP-TO-BC or FP-TO-A.
    for (const std::string_view program : {"0138",
                                           "0238",
                                           "0338",
                                           "0438",
                                           "0538",
                                           "0738",
                                           "0838",
                                           "0938",
                                           "0a38",
                                           "0b38",
                                           "0c38",
                                           "0d38",
                                           "0e38",
                                           "0f38",
                                           "1b38",
                                           "2738",
                                           "2938",
                                           "2a38",
                                           "3038",
                                           "3138",
                                           "3638",
                                           "3738",
                                           "3a38",
                                           "3d38",
                                           "a0a1a2a3a438",
                                           "c102e1e138",
                                           "34f1490fdaa2 3440b00012 38",
                                           "360002a138",
                                           "3302a138",
                                           "3135fe38",
                                           "38 cda22d 9f 320058 d8 ed430158",
                                           "38 cdd52d 9f 320058"}) {
        const Bytes code = parse_hex_bytes(fmt::format("ef{}c9", program));
        for (unsigned seed = 0; seed < 150; ++seed) {
            INFO(program << ", seed " << seed);
            RomCase inputs(seed);
            inputs.push_numbers();
            inputs.b = code[1];
            for (u32 i = 0; i < code.size(); ++i) inputs.poke(RomCase::data_address + i, code[i]);
            const RomOutcome actual = built_in.call_routine(RomCase::data_address, inputs);
            const RomOutcome expected = real.call_routine(RomCase::data_address, inputs);
            CHECK(int{actual.report} == int{expected.report});
            if (expected.report != 0xFF) continue;
            INFO(to_hex(ByteView(actual.memory).last(10)) << " " << to_hex(ByteView(expected.memory).last(10)));
            CHECK(find_difference(actual, expected) == 0);
            CHECK(actual.cycles >= expected.cycles);
            CHECK(actual.stack_size >= expected.stack_size);
        }
    }
}

TEST_CASE("The routines that draw leave the same screen as OpenSE BASIC's") {
    if (!has_file(get_opense_rom_path())) return;
    const Bytes opense = read_file(get_opense_rom_path());
    for (const RomRoutine& routine : list_rom_routines()) {
        if (!std::ranges::contains(
                std::array<std::string_view, 6>{"PO-ATTR", "CLS", "CL-SCROLL", "CL-LINE", "PLOT-SUB", "DRAW-LINE"},
                routine.name))
            continue;
        compare_calls(opense, routine, [](const RomCase&, const RomOutcome& actual, const RomOutcome& expected) {
            CHECK(std::equal(actual.memory.begin(), actual.memory.begin() + 6912, expected.memory.begin()));
        });
    }
}

TEST_CASE("The interrupt routine of each model takes the cycles of the real one") {
    struct Measurement {
        Model model;
        std::string setup;
        std::vector<Cycles> cycles;  ///< the distinct counts, measured with the real ROMs
    };
    const std::string leave_128_basic = "res 4,(iy+1)|";
    const Measurement expected = GENERATE_COPY(
        Measurement{Model::spectrum48, "", {882}}, Measurement{Model::spectrum128, "", {1232, 1417, 5329}},
        Measurement{Model::spectrum128, leave_128_basic, {970}}, Measurement{Model::plus3, "", {1098}},
        Measurement{Model::plus3, leave_128_basic, {970}});
    std::vector<bench::MachineOptions> machines{{.model = expected.model}};
    const Bytes real = expected.model == Model::spectrum48 ? read_sinclair_roms({"48.rom"})
                       : expected.model == Model::plus3
                           ? read_sinclair_roms({"plus3-0.rom", "plus3-1.rom", "plus3-2.rom", "plus3-3.rom"})
                           : read_sinclair_roms({"128-0.rom", "128-1.rom"});
    if (!real.empty()) machines.push_back({.model = expected.model, .rom = real});
    for (const bench::MachineOptions& options : machines) {
        const SpectrumFixture fixture(expected.setup + "wait: halt|back: jr wait", SpectrumFixture::booted, options);
        fixture->set_breakpoint(fixture.get_address("back"), true);
        std::vector<Cycles> cycles;
        while (fixture->get_frame() < 122) {
            REQUIRE(fixture.run_frames(2) == bench::StopReason::breakpoint);
            constexpr Cycles acknowledge_cycles = 13;
            const Cycles count = fixture->get_clock() - fixture->get_last_interrupt().clock - acknowledge_cycles;
            if (!std::ranges::contains(cycles, count)) cycles.push_back(count);
        }
        std::ranges::sort(cycles);
        CHECK(cycles == expected.cycles);
    }
}

}  // namespace
}  // namespace wick::test
