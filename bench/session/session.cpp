#include "bench/session/session.hpp"

#include <algorithm>

#include "bench/session/machine_factory.hpp"
#include "bench/session/scenario_state.hpp"
#include "bench/session/symbol_cache.hpp"
#include "bench/spectrum/memory.hpp"

namespace wick::bench::session {
namespace {

/// A cold call prefers the linked program to the image that its source saves, because only the program records which
/// bytes are set. That is impossible if the source also uses ROM addresses, to build another file.
const linker::object::Medium& select_medium(const LoadedProgram& program, StartMode start_mode) {
    if (!program.saved_image) return program.medium;
    const auto is_in_rom = [](const linker::object::Segment& segment) {
        return !segment.bytes.empty() && segment.address < spectrum::ram_start;
    };
    const bool is_program_usable =
        start_mode == StartMode::cold &&
        std::ranges::none_of(std::get<linker::object::Program>(program.medium).segments, is_in_rom);
    return is_program_usable ? program.medium : *program.saved_image;
}

std::unique_ptr<Machine> start_machine(const LoadedProgram& program, const MachineOptions& options,
                                       StartMode start_mode) {
    const linker::object::Medium& medium = select_medium(program, start_mode);
    std::unique_ptr<Machine> machine = make_machine(options, medium);
    if (start_mode == StartMode::cold) {
        machine->load_cold(medium);
    } else {
        machine->boot(medium);
    }
    return machine;
}

}  // namespace

Session::Session(const LoadedProgram& program, MachineOptions options, StartMode start_mode) {
    options.model = program.model;
    options.disk = program.disk;
    if (!options.directory) options.directory = program.path.has_parent_path() ? program.path.parent_path() : ".";
    const std::string extension = to_lower(program.path.extension().string());
    options.is_gem_program = extension != ".tos" && extension != ".ttp";
    machine_ = start_machine(program, options, start_mode);
    auto symbols = program.symbol_cache ? program.symbol_cache->get_symbols(program, *machine_)
                                        : std::make_shared<const ProgramSymbols>(program, *machine_);
    configuration_ = std::make_shared<const Configuration>(
        Configuration{&program, std::move(options), start_mode, std::move(symbols)});
}

Session::Session(const Session& other) : Session(other.machine_->clone(), other.configuration_) {
    scenario_state_ = other.scenario_state_;
}

Session::Session(std::unique_ptr<Machine> machine, std::shared_ptr<const Configuration> configuration)
    : machine_(std::move(machine)), configuration_(std::move(configuration)) {}

const ScenarioState& Session::get_scenario_state() const {
    static const ScenarioState initial_state;
    return scenario_state_ ? *scenario_state_ : initial_state;
}

void Session::set_scenario_state(ScenarioState state) {
    scenario_state_ = std::make_shared<const ScenarioState>(std::move(state));
}

Session Session::make_restarted_session() const {
    MachineOptions options = configuration_->options;
    options.write_directory.reset();
    return {start_machine(get_program(), options, get_start_mode()), configuration_};
}

}  // namespace wick::bench::session
