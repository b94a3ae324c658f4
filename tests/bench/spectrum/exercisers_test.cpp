// Public test programs, whose expected results come from real machines. No system package provides them.

#include "linker/image.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

TEST_CASE("Frank Cringle's zexall passes") {
    const std::optional<Path> file = get_optional_path("WICK_ZEXALL");
    if (!file) return;
    // It is a CP/M program, so it runs on a +3 with RAM from address 0. The BDOS at address 5 prints
    // the character in E, or the string at DE up to a $.
    const SpectrumFixture fixture("ld bc,$1FFD|ld a,1|out (c),a|ready: ld sp,$F000|jp $100", SpectrumFixture::cold,
                                  {.model = Model::plus3});
    fixture->set_breakpoint(fixture.get_address("ready"), true);
    REQUIRE(fixture.run_frames() == bench::StopReason::breakpoint);
    Bytes memory{0x76, 0, 0, 0, 0, 0xC9, 0x00, 0xF0};
    memory.resize(0x100);
    memory[0x38] = 0xC9;  // zexall enables interrupts between its cases
    append(memory, read_file(*file));
    for (u32 address = 0; address < memory.size(); ++address)
        fixture->poke_byte(fixture->translate_address(address), memory[address]);
    fixture->set_breakpoint(0, true);
    fixture->set_breakpoint(5, true);

    std::string printed;
    while (fixture.run_frames(1'000'000) == bench::StopReason::breakpoint && fixture->get_pc() == 5) {
        const auto read_character = [&](u32 address) {
            return static_cast<char>(fixture->peek_byte(fixture->translate_address(address)));
        };
        if (fixture.get_register("c") == 2) printed += static_cast<char>(fixture.get_register("e"));
        for (u32 address = fixture.get_register("de"); fixture.get_register("c") == 9 && read_character(address) != '$';
             ++address)
            printed += read_character(address);
    }
    INFO(printed);
    CHECK(contains(printed, "Tests complete"));
    CHECK(!contains(printed, "ERROR"));
}

TEST_CASE("Patrik Rak's z80test programs pass") {
    const std::optional<Path> directory = get_optional_path("WICK_Z80TEST");
    if (!directory) return;
    const std::string name = GENERATE("full", "doc", "flags", "docflags", "ccf", "memptr");
    const auto machine = bench::session::make_machine({});
    machine->boot(linker::open_image(*directory / ("z80" + name + ".tap")).medium);
    constexpr u32 scroll_count_address = 0x5C8C;  // SCR_CT; at 1, the ROM waits for a key before it scrolls
    bench::StopReason stop = bench::StopReason::frame;
    for (i64 frame = 10; frame <= 100'000 && stop == bench::StopReason::frame; frame += 10) {
        machine->poke_byte(machine->translate_address(scroll_count_address), 0xFF);
        stop = machine->run({.frame = frame});
    }
    CHECK(stop == bench::StopReason::exited);
    INFO(machine->get_console_text() << machine->get_crash_reason());
    CHECK(contains(machine->get_console_text(), "all tests passed"));
}

std::size_t count_occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t position = 0; (position = text.find(word, position)) != std::string_view::npos; ++position)
        ++count;
    return count;
}

TEST_CASE("Richard and Tim Butler's 48K timing tests pass") {
    const std::optional<Path> file = get_optional_path("WICK_TIMING_TESTS");
    const std::optional<Path> roms = file ? get_optional_path("WICK_SINCLAIR_ROMS") : std::nullopt;
    if (!roms) return;
    std::string command =
        fmt::format("wick run {} --rom {} --frames 6000", quote_for_shell(*file), quote_for_shell(*roms / "48.rom"));
    for (u32 frame = 150; frame < 6000; frame += 150) command += fmt::format(" --key {}:enter", frame);
    const std::string console = TemporaryDirectory().run(command).out;
    INFO(console);
    CHECK(contains(console, "All Tests Complete 100% Pass"));
    CHECK(!contains(console, "Fail"));
}

TEST_CASE("fusetest passes") {
    const std::optional<Path> file = get_optional_path("WICK_FUSETEST");
    if (!file) return;
    // It skips the tests of hardware that a model lacks.
    const auto [model, expected_count] =
        GENERATE(table<std::string, std::size_t>({{"48k", 10}, {"128k", 12}, {"plus3", 9}}));
    const ProcessResult result =
        TemporaryDirectory().run(fmt::format("wick run {} -m {} --frames 500", quote_for_shell(*file), model));
    INFO(result.out << result.err);
    CHECK(count_occurrences(result.out, "passed") == expected_count);
    CHECK(!contains(result.out, "failed"));
}

}  // namespace
}  // namespace wick::test
