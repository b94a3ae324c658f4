#pragma once

#include "bench/machine.hpp"
#include "bench/session/loaded_program.hpp"
#include "bench/session/symbols.hpp"

namespace wick::bench::session {

struct ScenarioState;

enum class StartMode : u8 {
    booted,  ///< loaded by the firmware, and stopped before its first instruction
    cold,    ///< loaded but not started, for calling one routine
};

/// A machine with a loaded program and its symbols. Copying a session clones the machine.
class Session {
public:
    /// `program` must outlive the session; its model replaces that of `options`.
    Session(const LoadedProgram& program, MachineOptions options, StartMode start_mode);
    Session(const Session& other);
    Session(Session&&) = default;

    /// Returns a new session in the initial state of this one. The new session does not write host files.
    Session make_restarted_session() const;

    Machine& get_machine() { return *machine_; }
    const Machine& get_machine() const { return *machine_; }
    const ProgramSymbols& get_symbols() const { return *configuration_->symbols; }
    const LoadedProgram& get_program() const { return *configuration_->program; }
    const MachineOptions& get_options() const { return configuration_->options; }
    StartMode get_start_mode() const { return configuration_->start_mode; }
    Cpu get_cpu() const { return get_symbols().get_cpu(); }
    /// Returns what the runs on this session have left for a further step, apart from the state of the machine.
    const ScenarioState& get_scenario_state() const;
    void set_scenario_state(ScenarioState state);

private:
    struct Configuration {
        const LoadedProgram* program;
        MachineOptions options;
        StartMode start_mode;
        std::shared_ptr<const ProgramSymbols> symbols;
    };

    Session(std::unique_ptr<Machine> machine, std::shared_ptr<const Configuration> configuration);

    std::unique_ptr<Machine> machine_;
    std::shared_ptr<const Configuration> configuration_;
    std::shared_ptr<const ScenarioState> scenario_state_;  ///< null before the first run
};

}  // namespace wick::bench::session
