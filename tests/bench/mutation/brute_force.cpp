#include "tests/bench/mutation/brute_force.hpp"

#include <random>

namespace wick::test {
namespace {

using bench::session::Cell;

/// The states have all zeros, all ones, and random bytes.
constexpr std::size_t state_count = 24;

std::vector<std::string> split_names(std::string_view names) {
    const std::vector<std::string_view> parts = split(names, ' ');
    return {parts.begin(), parts.end()};
}

std::vector<u32> read_cells(const std::vector<Cell>& cells, const bench::Machine& machine) {
    std::vector<u32> values;
    values.reserve(cells.size());
    for (const Cell& cell : cells) values.push_back(cell.read_value(machine));
    return values;
}

}  // namespace

BruteForceComparison::BruteForceComparison(const bench::session::LoadedProgram& program,
                                           std::vector<RoutineInput> inputs, const std::vector<std::string>& results,
                                           const std::vector<std::string>& expected_registers)
    : session_(program, {}, bench::session::StartMode::cold),
      machine_(session_.get_machine()),
      checkpoint_(machine_.save_checkpoint()),
      loaded_machine_(machine_.clone()),
      inputs_(std::move(inputs)),
      results_(find_cells(results)),
      expected_registers_(find_cells(expected_registers)),
      code_{get_address("code_start"), get_address("code_end") - get_address("code_start")},
      output_{session_.get_cpu() == Cpu::z80 ? 0x9000U : 0x60000U, 48},
      select_psg_(get_address("select_psg")) {
    const bool is_z80 = session_.get_cpu() == Cpu::z80;
    const std::string data_registers =
        is_z80 ? "a bc de hl ix iy af' bc' de' hl'" : "d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6";
    registers_ = find_cells(split_names(data_registers + " sp carry zero"));
    randomized_ = find_cells(split_names(data_registers + (is_z80 ? " f" : " ccr")));
    if (program.model != Model::spectrum48) devices_ = find_cells(split_names("psg0 psg1 psg2 psg8 psg9 psg10"));
    if (!is_z80) devices_.append_range(find_cells(split_names("$ff8240.w $ff8242.w $ff8244.w")));
    randomized_.append_range(devices_);

    std::size_t run_count = state_count;
    for (const RoutineInput& input : inputs_) {
        input_cells_.push_back(bench::session::parse_cell(session_, input.name));
        run_count *= input.values.size();
    }
    const u32 reference = get_address("reference");
    for (std::size_t i = 0; i < run_count; ++i) reference_outcomes_.push_back(run_routine(reference, i));
}

u32 BruteForceComparison::get_address(const std::string& label) const {
    return bench::session::parse_address(session_, label).value;
}

std::vector<Cell> BruteForceComparison::find_cells(const std::vector<std::string>& names) const {
    std::vector<Cell> cells;
    for (const std::string& name : names) {
        if (!name.contains(':')) {
            cells.push_back(bench::session::parse_cell(session_, name));
            continue;
        }
        const bench::session::AddressRange range = bench::session::parse_range(session_, name);
        for (u32 offset = 0; offset < range.size; ++offset) cells.push_back({.address = {range.start.value + offset}});
    }
    return cells;
}

void BruteForceComparison::set_initial_state(std::size_t run_index) {
    const std::size_t state_index = run_index % state_count;
    std::minstd_rand generator(static_cast<u32>(run_index * 7919 + 1));
    const auto make_value = [&]() -> u32 {
        if (state_index < 2) return state_index == 0 ? 0 : ~0U;
        const auto high = static_cast<u32>(generator() >> 8);
        return high << 16 ^ static_cast<u32>(generator() >> 8);
    };
    machine_.restore_checkpoint(checkpoint_);
    randomized_.front().write_value(machine_, state_index % 11);
    machine_.begin_call(select_psg_);
    machine_.run({});

    for (const Cell& cell : randomized_) cell.write_value(machine_, make_value());
    initial_output_.clear();
    for (u32 offset = 0; offset < output_.size; ++offset)
        machine_.poke_byte(output_.start + offset, initial_output_.emplace_back(static_cast<u8>(make_value())));
    std::size_t input_index = run_index / state_count;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const std::vector<i64>& values = inputs_[i].values;
        input_cells_[i].write_value(machine_, values[input_index % values.size()]);
        input_index /= values.size();
    }
}

BruteForceComparison::Outcome BruteForceComparison::run_routine(u32 address, std::size_t run_index) {
    set_initial_state(run_index);
    const bench::MemoryRange stack{machine_.get_sp() - 64, 64};
    bench::DeviceLog log;
    machine_.set_device_log(&log);
    machine_.begin_call(address);
    const bench::RunLimit limit{.clock = machine_.get_clock() + cycle_limit};
    recording_.accesses.clear();
    bench::StopReason stop = bench::StopReason::recording_full;
    while (stop == bench::StopReason::recording_full) {
        recording_.step_count = 0;
        stop = machine_.run(limit, &recording_);
    }
    machine_.set_device_log(nullptr);

    Outcome outcome{stop == bench::StopReason::returned, read_cells(registers_, machine_),
                    read_cells(results_, machine_), read_cells(expected_registers_, machine_)};
    if (!outcome.has_returned) return outcome;
    outcome.devices = read_cells(devices_, machine_);
    for (const bench::DeviceEvent& event : log) {
        if (event.device == bench::Device::ula) outcome.devices.push_back(event.value & 0x1FU);
    }
    for (const bench::MemoryAccess& access : recording_.accesses) {
        for (u32 byte = access.address; access.kind == bench::AccessKind::write && byte < access.address + access.size;
             ++byte) {
            if (stack.contains(byte) || code_.contains(byte) || byte >= machine_.get_ram_end()) continue;
            const u8 initial_value =
                output_.contains(byte) ? initial_output_[byte - output_.start] : loaded_machine_->peek_byte(byte);
            if (machine_.peek_byte(byte) != initial_value) outcome.changed_memory[byte] = machine_.peek_byte(byte);
        }
    }
    return outcome;
}

RoutineDifferences BruteForceComparison::compare_routine(const std::string& label) {
    const u32 address = get_address(label);
    RoutineDifferences differences;
    for (std::size_t i = 0; i < reference_outcomes_.size() && !differences.is_everything(); ++i) {
        const Outcome actual = run_routine(address, i);
        const Outcome& expected = reference_outcomes_[i];
        if (actual.has_returned != expected.has_returned) return {true, true, true, true};
        differences.in_registers |= actual.registers != expected.registers;
        differences.in_memory_or_devices |=
            actual.changed_memory != expected.changed_memory || actual.devices != expected.devices;
        differences.in_results |= actual.results != expected.results;
        differences.in_expected_registers |= actual.expected_registers != expected.expected_registers;
    }
    return differences;
}

}  // namespace wick::test
