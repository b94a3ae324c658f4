#pragma once

#include "bench/session/run.hpp"
#include "cli/assembler_arguments.hpp"

namespace wick::cli {

/// The options that `wick run` and `wick profile` share: the program, the machine and the stop condition.
///
///     const LoadedProgram program = run_options.load();
///     Session session = run_options.start(program);
///     RunRequest request = run_options.request(session);
///     const RunResult result = run_program(session, request);
class RunOptions {
public:
    std::vector<Option> get_options();
    void set_program(std::string path) { program_ = std::move(path); }

    const AssemblerArguments& get_assembler_arguments() const { return assembler_arguments_; }
    bench::session::ProgramSource make_program_source() const;
    /// Assembles or reads the program, and prints the assembler's warnings.
    bench::session::LoadedProgram load_target_program() const;
    bench::session::Session start_session(const bench::session::LoadedProgram& program) const;
    bench::session::RunRequest make_request(const bench::session::Session& session) const;
    /// Returns the files that no output may replace, including the sources that an image's symbol file lists.
    std::vector<Path> get_input_paths(const bench::session::Session& session) const;

private:
    using OptionalText = std::optional<std::string>;

    std::string program_;
    OptionalText machine_, origin_, entry_;
    AssemblerArguments assembler_arguments_;
    std::vector<std::string> symbol_files_;

    OptionalText disk_;
    OptionalText rom_, ram_, hertz_, resolution_, write_directory_, arguments_, load_address_;

    OptionalText frames_, until_, count_, call_, at_cycle_, cycle_limit_;
    std::vector<std::string> keys_, set_, pokes_;
};

/// Returns the diagnostic for a failed run, with a note about --frames if the run had no stop condition.
Diagnostic explain_failed_run(const bench::session::Session& session, const bench::session::RunRequest& request,
                              const bench::session::RunResult& result);

/// Prints a warning for each key that the run ended too early to press, and for an `--until` that was not reached.
void print_unmet_options(const bench::session::Session& session, const bench::session::RunRequest& request,
                         const bench::session::RunResult& result);

/// Calls `parse`, and rethrows an Error as a UsageError that names `option` and `value`.
void parse_option(std::string_view option, std::string_view value, const std::function<void()>& parse);

}  // namespace wick::cli
