#include "tests/bench/st/hatari/comparison.hpp"

#include <algorithm>

#include "assembler/assemble.hpp"
#include "bench/session/machine_factory.hpp"
#include "linker/image.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr bench::MemoryRange compared_memory{0x40000, 0x38000};
constexpr Cycles cycle_limit = 500'000'000;

Path get_probe_directory() { return get_data_directory() / "probes/hatari"; }

linker::object::Program assemble_probe(const Probe& probe) {
    assembler::engine::AssemblyOptions options{.defines = probe.defines,
                                               .include_directories = {get_probe_directory()}};
    options.defines.emplace_back(probe.model == Model::ste ? "STE=1" : "STE=0");
    return linker::link_objects(assembler::assemble("probe.s", probe.source, options).object);
}

u32 get_label_offset(const linker::object::Program& program, std::string_view label) {
    const auto symbol = std::ranges::find(program.debug.symbols, label, &linker::object::Symbol::name);
    if (symbol == program.debug.symbols.end())
        throw std::runtime_error(fmt::format("the probe has no label {}", label));
    return static_cast<u32>(symbol->value);
}

std::vector<Cycles> to_intervals(const std::vector<Cycles>& marks) {
    std::vector<Cycles> intervals;
    for (std::size_t i = 1; i < marks.size(); ++i) intervals.push_back(marks[i] - marks[i - 1]);
    return intervals;
}

ProbeResult run_probe_in_wick(const linker::object::Program& program, const Probe& probe) {
    const auto machine = bench::session::make_machine(
        {.model = probe.model, .disk = probe.disk, .resolution = static_cast<u8>(probe.monochrome ? 2 : 0)});
    machine->load_cold(program);
    const auto get_address = [&](std::string_view label) {
        return machine->get_load_address() + get_label_offset(program, label);
    };
    machine->set_breakpoint(get_address("mark"), true);
    machine->set_breakpoint(get_address("done"), true);
    machine->begin_call(get_address("begin"));
    machine->set_frame_capture(probe.row_count != 0);

    std::vector<Cycles> marks;
    while (true) {
        if (machine->run({.clock = cycle_limit}) != bench::StopReason::breakpoint) {
            throw std::runtime_error(fmt::format("the probe did not finish: {}", machine->get_crash_reason()));
        }
        if (machine->get_pc() == get_address("done")) break;
        marks.push_back(machine->get_clock());
    }
    ProbeResult probe_result{.intervals = to_intervals(marks)};
    for (u32 i = 0; i < compared_memory.size; ++i)
        probe_result.memory.push_back(machine->peek_byte(compared_memory.start + i));
    probe_result.picture = crop_to_rows(scale_to_hatari_size(machine->get_picture()), probe.row_count);
    return probe_result;
}

ProbeResult run_probe_in_hatari(const linker::object::Program& program, const Probe& probe) {
    HatariResult result =
        run_in_hatari(linker::write_image(program, "probe.prg"), {.model = probe.model,
                                                                  .monochrome = probe.monochrome,
                                                                  .until = get_label_offset(program, "done"),
                                                                  .mark = get_label_offset(program, "mark"),
                                                                  .picture = probe.row_count != 0,
                                                                  .disk = probe.disk ? probe.disk->bytes : Bytes()});
    const auto start = result.ram.begin() + compared_memory.start;
    return {to_intervals(result.marks), Bytes(start, start + compared_memory.size),
            crop_to_rows(std::move(result.picture), probe.row_count)};
}

template <typename Values, typename Describe>
std::string describe_first_difference(std::string_view item_name, const Values& actual, const Values& expected,
                                      Describe format_position) {
    const auto [actual_item, expected_item] = std::ranges::mismatch(actual, expected);
    if (actual_item == actual.end() || expected_item == expected.end()) {
        if (actual.size() == expected.size()) return {};
        return fmt::format("the {} count is {} in wick and {} in Hatari\n", item_name, actual.size(), expected.size());
    }
    return fmt::format("{} {}: {:#x} in wick, {:#x} in Hatari\n", item_name,
                       format_position(actual_item - actual.begin()), *actual_item, *expected_item);
}

}  // namespace

std::string Comparison::describe_difference() const {
    return describe_first_difference("interval", wick.intervals, hatari.intervals, [](i64 index) { return index; }) +
           describe_first_difference("byte", wick.memory, hatari.memory,
                                     [](i64 index) { return fmt::format("${:x}", compared_memory.start + index); }) +
           describe_first_difference("pixel", wick.picture.pixels, hatari.picture.pixels, [&](i64 index) {
               return fmt::format("{},{}", index % wick.picture.width, index / wick.picture.width);
           });
}

std::string make_probe_source(const std::string& name) { return fmt::format("\tinclude \"{}.s\"\n", name); }

ProbeResult run_probe(const Probe& probe) { return run_probe_in_wick(assemble_probe(probe), probe); }

Comparison compare_with_hatari(const Probe& probe) {
    const linker::object::Program program = assemble_probe(probe);
    return {run_probe_in_wick(program, probe), run_probe_in_hatari(program, probe)};
}

}  // namespace wick::test
