#include "assembler/assemble.hpp"
#include "linker/link.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

TEST_CASE("The timing probes give the cycles and memory that were measured in Fuse") {
    const Path directory = get_data_directory() / "probes/spectrum";
    const auto rows = read_table(directory / "expected.tsv");
    REQUIRE(rows.size() == 456);
    std::map<std::string, linker::object::Program> programs;
    for (const auto& row : rows) {
        INFO(row.at("probe") << " on the " << row.at("machine") << " at " << row.at("start_cycle"));
        linker::object::Program& program = programs[row.at("probe")];
        if (program.segments.empty())
            program = linker::link_objects(assembler::assemble(directory / (row.at("probe") + ".asm")).object);
        const auto machine = bench::session::make_machine(
            {.model = parse_name<Model>(model_names, row.at("machine")).value_or(Model::st)});
        machine->load_cold(program);
        machine->seek_in_frame(std::stoi(row.at("start_cycle")));
        machine->begin_call(std::ranges::find(program.debug.symbols, "probe", &linker::object::Symbol::name)->value);
        REQUIRE(machine->run({.frame = 10}) == bench::StopReason::returned);
        CHECK(machine->get_clock() == std::stoi(row.at("cycles")));

        if (row.at("memory").empty()) continue;
        const std::vector<std::string_view> expected = split(row.at("memory"), '=');
        Bytes bytes(expected[1].size() / 2);
        LinearAddress address = std::stoi(row.at("memory"));
        for (u8& byte : bytes) byte = machine->peek_byte(address++);
        CHECK(to_hex(bytes) == expected[1]);
    }
}

}  // namespace
}  // namespace wick::test
